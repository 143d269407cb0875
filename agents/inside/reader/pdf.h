/* `pdf-reader SECONDS [visible] [no-ocr] [hurried]` prints one packed Reading. Its standard input
 * is the passwords to try, one to a line, then a NUL, and then the PDF. It is a program of its own,
 * so that the reader does not load poppler for each file, and so that a crash loses one PDF only.
 */
#ifndef AGENTS_READER_PDF_H
#define AGENTS_READER_PDF_H

#define PDF_VISIBLE "visible"
#define PDF_NO_OCR "no-ocr"
#define PDF_HURRIED "hurried" /* small pictures beside typed text are not read */

#endif
