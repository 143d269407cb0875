#include "base/hold.h"

#include <sys/socket.h>

bool hold_give_word(int socket)
{
    return send(socket, "", 1, MSG_NOSIGNAL) == 1;
}

bool hold_await_word(int socket)
{
    char word;
    return recv(socket, &word, 1, 0) == 1;
}
