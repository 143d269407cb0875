need(libcurl libxml-2.0)

cell_program(fetcher
  SOURCES calendar.c calendar_check.c connection.c imap.c mail.c mail_folders.c mail_look.c
          main.c mbsync.c
  LIBRARIES carrying ipc PkgConfig::libcurl PkgConfig::libxml-2.0)
