/* The words of each topic, in English, German, Spanish and French. A word that two languages share
 * stands once. Where a word has an ordinary sense too, the pattern leaves that out: "une enceinte"
 * is a loudspeaker, and "2 Std." is two hours. */
#include "airlock/inside/scan/topic_words.h"

// clang-format off
const struct topic topics[TOPIC_COUNT] = {
    { "health", {
      [LANGUAGE_ENGLISH] =
        "pregnan\\w+,prenatal,miscarriage,abortion,ivf,fertility(?! of),infertility(?! of),"
        "contracepti\\w+,birth control,midwife,menopause,erectile,vasectomy,incontinence,cancer,"
        "tumou?rs?,chemo(?:therapy)?,oncolog\\w+,leuka?emia,lymphoma,melanoma,biopsy,hiv,"
        "hepatitis,herpes,chlamydia,syphilis,gonorrho?ea,stds,"
        "std(?<![0-9] std|pro std|/std)(?!\\.),diabet\\w+,insulin,metformin,epilep\\w+,dementia,"
        "alzheimer\\w*,parkinson\\w*,multiple sclerosis,crohn\\w*,lupus,dialysis,"
        "heart (?:attack|disease|failure),hospice,terminal illness,disabilit\\w+,autis\\w+,adhd,"
        "dyslexi\\w+,down syndrome,diagnosed with,grávida,incinta",
      [LANGUAGE_GERMAN] =
        "schwanger\\w*,risikoschwanger\\w*,fehlgeburt\\w*,abtreibung\\w*,kinderwunsch\\w*,"
        "unfruchtbar\\w*,künstliche\\w* befruchtung,verhütung\\w*,hebamme\\w*,wechseljahre\\w*,"
        "erektion\\w*,vasektomie,inkontinenz\\w*,krebs,"
        "krebs(?:erkrank|therap|behandl|diagnos|patient|vorsorge)\\w*,brustkrebs\\w*,"
        "darmkrebs\\w*,hautkrebs\\w*,lungenkrebs\\w*,prostatakrebs\\w*,tumore\\w*,hirntumor\\w*,"
        "chemotherapie\\w*,onkolog\\w+,leukämie,lymphom,melanom,biopsie,chlamydien,"
        "geschlechtskrank\\w+,zuckerkrank\\w*,demenz\\w*,multiple\\w* sklerose,dialyse\\w*,"
        "herzinfarkt\\w*,herzinsuffizienz,schlaganfall\\w*,hospiz\\w*,palliativ\\w*,"
        "behindertenausweis,schwerbehinder\\w+,behinderung,pflegegrad\\w*,adhs,legasthenie,"
        "down-syndrom",
      [LANGUAGE_SPANISH] =
        "embaraz(?:os?|adas?),aborto,abortar,fertilidad(?! del),infertilidad,fecundación in vitro,"
        "anticoncep\\w+,matrona,menopausia,disfunción eréctil,vasectomía,incontinencia,"
        "cáncer(?:es)?,quimio(?:terapia)?,oncólog\\w+,leucemia,linfoma,biopsia,vih,sida,"
        "clamidia,sífilis,"
        "gonorrea,diabétic\\w+,insulina,metformina,demencia,esclerosis múltiple,diálisis,infarto,"
        "ictus,cuidados paliativos,discapaci\\w+,minusvalía,tdah,dislexia,síndrome de down,"
        "diagnosticad[oa]s? (?:con|de)",
      [LANGUAGE_FRENCH] =
        "enceinte(?<!une enceinte|l.enceinte|mon enceinte|meilleure enceinte|quelle enceinte)(?! (?:bluetooth|connectée|portable|sans fil)),"
        "grossesses?,fausses? couches?,avortements?,ivg,fiv,infertilité,sages?-femmes?,ménopause,"
        "vasectomie,cancers,cancéreu\\w+,tumeurs?,chimio(?:thérapie)?,leucémie,lymphome,mélanome,"
        "hépatite,diabète,diabétiques?,insuline,metformine,épilep\\w+,démence,sclérose en plaques,"
        "infarctus,crise cardiaque,avc,soins palliatifs,handicapée?s?,invalidité,trisomie",
    } },
    { "mental health", {
      [LANGUAGE_ENGLISH] =
        "depress(?<!great depress|grande depress)(?:ion|ed),anxiety(?<!range anxiety),bipolar,"
        "schizophreni\\w+,psychosis,psychiatr\\w+,psychotherap\\w+,"
        "t(?<!physical t|speech t|massage t)herapist,ptsd,ocd,suicid\\w+,self[ -]harm,anorexi\\w+,"
        "bulimi\\w+,eating disorders?,panic attacks?,antidepressants?,sertraline,fluoxetine,"
        "prozac,zoloft,xanax,mental (?:health|illness)",
      [LANGUAGE_GERMAN] =
        "depressionen,depressiv\\w*,angststörung\\w*,panikattacke\\w*,bipolare\\w*,"
        "schizophren\\w*,psychose\\w*,psychiater\\w*,psychisch\\w*,ptbs,zwangsstörung\\w*,"
        "suizid\\w*,selbstmord\\w*,selbstverletz\\w+,magersucht,essstörung\\w*,antidepressiv\\w+,"
        "sertralin,fluoxetin,burn-?out",
      [LANGUAGE_SPANISH] =
        "depresi(?<!gran depresi)ón,deprimid[oa]s?,ansiedad,esquizofreni\\w+,psicosis,"
        "psiquiatr\\w+,psicoterap\\w+,psicólog[oa]s?,autolesi\\w+,"
        "trastornos? (?:alimentari|mental|obsesiv)\\w*,ataques? de pánico,antidepresiv\\w+,"
        "sertralina,fluoxetina,salud mental",
      [LANGUAGE_FRENCH] =
        "d[é]pression(?<!grande d[é]pression),dépressi(?:f|fs|ve|ves),anxiété,bipolaires?,"
        "schizophrén\\w+,psychothérap\\w+,psychologues?,automutilation,boulimi\\w+,"
        "troubles? alimentaires?,crises? (?:d.angoisse|de panique),antidépresseurs?,santé mentale",
    } },
    { "addiction", {
      [LANGUAGE_ENGLISH] =
        "addict(?:s|ed|ion)?,alcoholi(?:sm|cs),rehab,overdose,methadone,suboxone,opioids?,cocaine,"
        "heroin,gambling",
      [LANGUAGE_GERMAN] =
        "alkoholiker\\w*,alkoholismus,alkohol(?:sucht|abhängig|entzug)\\w*,drogen\\w*,spielsucht,"
        "sucht(?:beratung|klinik|krank|therapie)\\w*,entzugsklinik\\w*,überdosis,methadon,kokain,"
        "glücksspiel\\w*",
      [LANGUAGE_SPANISH] =
        "adicci(?:ón|ones),adict[oa]s?,alcoholismo,alcohólicos anónimos,drogadic\\w+,"
        "desintoxicación,sobredosis,metadona,cocaína,ludopat\\w+",
      [LANGUAGE_FRENCH] =
        "addictions,addictolog\\w+,alcoolisme,alcooliques?,toxicoman\\w+,désintoxication,surdose,"
        "méthadone,cocaïne,jeux d.argent",
    } },
    { "sexuality or gender", {
      [LANGUAGE_ENGLISH] =
        "gay,lesbian,bisexual,homosexual\\w*,transgender,non-?binary,lgbt\\w*,queer,"
        "sexual orientation,gender (?:identity|dysphoria|transition|affirming)",
      [LANGUAGE_GERMAN] =
        "schwul\\w*,lesbisch\\w*,lesben?,bisexuel\\w*,homosexuel\\w*,transsexuel\\w*,"
        "nicht-?binär\\w*,sexuelle\\w* orientierung,"
        "geschlechts(?:identität|angleich\\w+|dysphorie)",
      [LANGUAGE_SPANISH] =
        "gais,lesbianas?,bisexuales,transexual\\w*,transgénero,no binari[oae],lgtb\\w*,"
        "orientación sexual,identidad de género",
      [LANGUAGE_FRENCH] =
        "lesbiennes?,transgenres?,non[ -]binaires?,orientation sexuelle,identité de genre",
    } },
    { "religion", {
      [LANGUAGE_ENGLISH] =
        "muslims?,jewish,christians?,catholics?,protestants?,hindus?,buddhists?,sikhs?,mormons?,"
        "atheists?,evangelicals?,jehovah\\w*,synagogues?,mosques?",
      [LANGUAGE_GERMAN] =
        "muslim\\w+,jüdisch\\w*,juden?,christlich\\w*,katholi\\w+,evangelisch\\w*,buddhist\\w+,"
        "atheist\\w+,zeugen jehovas,synagogen?,moscheen?,kirchenaustritt\\w*",
      [LANGUAGE_SPANISH] =
        "musulmán,musulman\\w+,judíos?,cristian[oa]s?,católic[oa]s?,evangélic[oa]s?,budistas?,"
        "ate[oa]s?,testigos? de jehová,sinagogas?,mezquitas?",
      [LANGUAGE_FRENCH] =
        "juifs?,juives?,chrétien\\w*,catholiques?,protestantes?,bouddhistes?,athées?,"
        "témoins? de jéhovah,mosquées?",
    } },
    { "politics", {
      [LANGUAGE_ENGLISH] =
        "democrats?,republicans?,communists?,socialists?,voted for,party member\\w*,trade union,"
        "labor union,union member\\w*",
      [LANGUAGE_GERMAN] =
        "kommunist\\w*,sozialist\\w*,parteimitglied\\w*,gewerkschaft\\w*",
      [LANGUAGE_SPANISH] =
        "comunistas?,socialistas?,sindicatos?,sindicalistas?,afiliad[oa] al partido,"
        "voté (?:a|al|por)",
      [LANGUAGE_FRENCH] =
        "communistes?,socialistes?,syndicats?(?! (?:de copropri|des copropri|d.initiative)),"
        "syndiquée?s?,voté pour,membre du parti",
    } },
    { "immigration", {
      [LANGUAGE_ENGLISH] =
        "asylum,deport(?:s|ed|ing|ees?|ations?),undocumented,refugees?,immigration status,"
        "green card,overstay\\w*",
      [LANGUAGE_GERMAN] =
        "asyl\\w*,abschiebung\\w*,abgeschoben,flüchtling\\w*,geflüchtete\\w*,"
        "aufenthalts(?:titel|erlaubnis|status)\\w*,duldung",
      [LANGUAGE_SPANISH] =
        "asilo,deportación,deportad[oa]s?,indocumentad[oa]s?,sin papeles,refugiad[oa]s?,"
        "permiso de residencia,extranjería",
      [LANGUAGE_FRENCH] =
        "asile,sans[ -]papiers,réfugiée?s?,titre de séjour,carte de séjour,oqtf",
    } },
    { "crime or the courts", {
      [LANGUAGE_ENGLISH] =
        "arrested,convict(?:ed|ions?),criminal (?:record|charges?),felony,misdemeanou?r,"
        "parole(?<!la parole|sa parole|ma parole|de parole|une parole|-parole),probation,dui,"
        "prison,jail,expunge\\w*",
      [LANGUAGE_GERMAN] =
        "verhaftet,festgenommen,verurteil\\w+,vorstrafe\\w*,vorbestraft\\w*,"
        "straf(?:anzeige|verfahren|befehl|verteidiger|tat)\\w*,bewährung\\w*,gefängnis\\w*,"
        "haftstrafe\\w*,untersuchungshaft",
      [LANGUAGE_SPANISH] =
        "arrestad[oa]s?,condenad[oa]s?,antecedentes penales,libertad condicional,cárcel,prisión,"
        "delitos?,alcoholemia",
      [LANGUAGE_FRENCH] =
        "garde à vue,condamnée?s?,condamnations?,casier judiciaire,liberté conditionnelle,"
        "incarcér\\w+,alcoolémie",
    } },
    { "family trouble", {
      [LANGUAGE_ENGLISH] =
        "divorc\\w+,custody,alimony,restraining order,domestic (?:violence|abuse),"
        "sexual (?:abuse|assault),child (?:abuse|assault),abusive(?<!clause abusive),raped,"
        "rape(?<!fromage rape|gruyere rape|emmental rape|parmesan rape|une rape|la rape|el rape|de rape),"
        "infidelity",
      [LANGUAGE_GERMAN] =
        "scheidung\\w*,ehescheidung\\w*,geschieden\\w*,scheiden lassen,sorgerecht\\w*,"
        "kindesunterhalt\\w*,unterhalts(?:zahlung|vorschuss|pflicht)\\w*,häusliche\\w* gewalt,"
        "sexuelle\\w* missbrauch\\w*,kindesmiss\\w+,vergewaltig\\w+,frauenhaus,fremdgehen",
      [LANGUAGE_SPANISH] =
        "custodia,pensión (?:alimenticia|de alimentos),orden de alejamiento,"
        "violencia (?:doméstica|de género|machista),malos tratos,maltrat\\w+,abusos? sexual\\w*,"
        "agresión sexual,violación(?! de),infidelidad",
      [LANGUAGE_FRENCH] =
        "garde (?:alternée|exclusive),pension alimentaire,ordonnance de protection,"
        "violences? (?:conjugale|domestique|sexuelle)s?,abus sexuels?,agressions? sexuelles?,viol,"
        "infidélité,adultère",
    } },
    { "money trouble", {
      [LANGUAGE_ENGLISH] =
        "bankrupt\\w*,foreclos\\w+,evict\\w+,debt collect\\w+,repossess\\w+,garnishment,"
        "payday loans?,insolven\\w+,arrears,laid off,unemploy\\w+,food stamps",
      [LANGUAGE_GERMAN] =
        "privatinsolvenz\\w*,verbraucherinsolvenz\\w*,bankrott,schulden,schuldnerberat\\w+,"
        "überschuld\\w+,zwangs(?:versteiger|vollstreck|räum)\\w+,räumungsklage\\w*,inkasso\\w*,"
        "pfändung\\w*,lohnpfändung\\w*,kontopfändung\\w*,gerichtsvollzieher\\w*,mahnbescheid\\w*,"
        "mietrückst\\w+,mietschulden,arbeitslos\\w*,bürgergeld\\w*,sozialhilfe\\w*",
      [LANGUAGE_SPANISH] =
        "bancarrota,quiebra,desahuci\\w+,ejecución hipotecaria,embargo(?<!sin embargo),"
        "embargad[oa]s?,impagos?,moros[oa]s?,deudas,desemple\\w+,en (?:el )?paro,cobrar el paro,"
        "despidos?,ingreso mínimo vital",
      [LANGUAGE_FRENCH] =
        "faillite,surendett\\w+,dettes,huissiers?,impayés?,saisie (?:sur salaire|immobilière),"
        "expulsion,interdit bancaire,chômage,chômeu\\w+,licenciements?,été licenciée?,"
        "resto?s du c(?:oe|œ)ur",
    } },
};
// clang-format on
