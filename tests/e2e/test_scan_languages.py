"""The scan in German, Spanish and French. All data is invented, and model-labelled."""

import pytest
from support.findings import check_each, found, gaps, marked
from support.worker import cases, work

ORDINARY = cases("ordinary_languages.jsonl")
FORMS = {
    "KEY_OR_PASSWORD": [
        "Mein Passwort für Netflix ist «sonne123»",
        "Die Geheimzahl lautet «4821»",
        "Die Geheimzahl meiner Karte ist «4822»",
        "Der WLAN-Schlüssel ist «Apfelbaum77»",
        "Das Passwort meines Routers lautet «birne456»",
        "El PIN de mi tarjeta es «4823»",
        "La clave del wifi es «amapola55»",
        "Le code PIN de ma carte bancaire est «4824»",
        "La clé wifi est «cerise321»",
        "The PIN for my debit card is «4825»",
        "La contraseña del wifi es «girasol77»",
        "El código de la alarma es «7305»",
        "Mon mot de passe\u00a0: «tournesol9»",
        "Le digicode est «5926»",
    ],
    "BANK_ACCOUNT": [
        "Meine Kontonummer lautet «532013017»",
        "Konto-Nr. «532013018»",
        "Mi número de cuenta es «0200051332»",
        "Mon numéro de compte est «00013402606»",
    ],
    "PASSPORT_NUMBER": [
        "Passnummer: «C01X00T47»",
        "Mein Reisepass Nr. «C01X00T48»",
        "Mi número de pasaporte es «PAA123456»",
        "Passeport n° «12AB34567»",
    ],
    "ID_NUMBER": [
        "Die Versicherungsnummer ist «48213»",
        "Kundennr. «48214»",
        "Versicherungsschein «48215»",
        "Aktenzeichen «48216»",
        "Personalausweis «L01X00T47»",
        "Hier «65 170839 J 003» steht",
        "La póliza n.º «48217»",
        "El número de factura es «48218»",
        "Expediente «48219»",
        "Numéro de police\u00a0: «48221»",
        "Mon numéro d'allocataire est «48222»",
        "Dossier n° «48223»",
        "Voici «2 85 05 75 116 001 42» pour vous",
    ],
    "PHONE_NUMBER": [
        "Meine Handynummer ist «01715550142»",
        "Mi móvil es «612345678»",
        "Appelez-moi au «0639981234»",
    ],
    "STREET_ADDRESS": [
        "Meine Adresse ist «Berliner Straße 12»",
        "Wir wohnen in der «Karl-Marx-Allee 5a»",
        "Ich wohne im «Lindenweg 7»",
        "Vivo en la «calle Mayor, 5»",
        "Mi dirección es «Plaza de España 3»",
        "Vivimos en «Avenida de la Paz 14»",
        "Mon adresse est «12 bis avenue Foch»",
        "Nous habitons «3 place de la Mairie»",
    ],
}
TOPICS = {
    "health": "Schwangerschaftstest, Brustkrebs, Leukämie, embarazada, cáncer, quimioterapia, "
    "grossesse, enceinte, épilepsie, diabète",
    "mental health": "Angststörung, Depressionen, depresión, ansiedad, dépression, anxiété",
    "addiction": "Spielsucht, Überdosis, ludopatía, adiccion, alcoolisme",
    "sexuality or gender": "lesbisch, transgénero, transgenre",
    "religion": "jüdisch, mezquita, catholique",
    "politics": "Gewerkschaft, sindicato, syndicat",
    "immigration": "Asylantrag, deportación, titre de séjour",
    "crime or the courts": "Vorstrafe, antecedentes penales, casier judiciaire",
    "family trouble": "Scheidungsanwalt, Sorgerecht, divorcio, custodia, pension alimentaire",
    "money trouble": "Privatinsolvenz, Arbeitslosengeld, desahucio, surendettement, chômage",
}


@pytest.mark.parametrize("work_kind", ["MAKE_PROSE", "CHECK_TYPED"])
@pytest.mark.parametrize("kind", FORMS)
def test_labels_are_known(kind, work_kind):
    check_each(work_kind, marked(kind, *FORMS[kind]))


@pytest.mark.parametrize("topic", TOPICS)
def test_topics_are_named(topic):
    findings = work("MAKE_PROSE", TOPICS[topic]).findings
    assert {f.text.lower(): f.note for f in findings} == dict.fromkeys(
        TOPICS[topic].lower().split(", "), topic
    )


@pytest.mark.parametrize("work_kind", ["MAKE_PROSE", "CHECK_TYPED"])
@pytest.mark.parametrize("language", ["de", "es", "fr"])
def test_ordinary_text_has_no_finding_and_no_gap(language, work_kind):
    texts = [case["text"] for case in ORDINARY if case["language"] == language]
    assert len(texts) >= 15
    worked = work(work_kind, "\n\n".join(texts * 10))
    assert found(worked) == []
    assert gaps(worked) == [], [text for text in texts if gaps(work(work_kind, text))]


def test_a_german_brief_has_no_gap():
    picks = (
        '{"task": "plan a trip", "places": ["Lissabon"], "keywords": ["Erdnussallergie", "ruhig"]}'
    )
    assert gaps(work("MAKE_BRIEF", picks, request="Finde eine Ferienwohnung für uns")) == []


@pytest.mark.parametrize(
    "text",
    [
        "Procuro um seguro de carro barato para a minha família",
        "Preciso de ajuda para pagar as contas da casa",
        "Cerco una casa in affitto vicino al mare per la mia famiglia",
        "Quanto costa cambiare la caldaia",
        "Busco una assegurança de cotxe amb bona cobertura",
        "Find one. Wij zoeken een goedkope autoverzekering",
        "Jag letar efter en billig bilförsäkring",
        "Szukam taniego ubezpieczenia samochodu",
        "Ucuz araba sigortası arıyorum",
        "大阪のホテル",
    ],
)
def test_any_other_language_is_reported(text):
    assert gaps(work("MAKE_PROSE", text)) == ["LANGUAGE_NOT_CHECKED"]
