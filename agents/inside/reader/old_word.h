/* The program old-word takes a DOC file on standard input, and prints it in the XML of DOCX. With
 * --visible, it leaves out the parts of which it cannot tell whether they are drawn. libwv reads
 * the file, in a process of its own because it trusts what it reads. */
#ifndef AGENTS_READER_OLD_WORD_H
#define AGENTS_READER_OLD_WORD_H

enum { OLD_WORD_DAMAGED = 1, OLD_WORD_LOCKED = 3 }; /* exit statuses */

#endif
