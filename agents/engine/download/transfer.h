#ifndef AGENTS_ENGINE_DOWNLOAD_TRANSFER_H
#define AGENTS_ENGINE_DOWNLOAD_TRANSFER_H

#include "base/error.h"
#include "schemas/builtin.pb-c.h"

/* Goes on from "PATH.part", and reports progress on `channel`. The file gets its name only when its
 * size and SHA-256 are the pinned ones. */
MUST_CHECK bool transfer_file(const Pb__Download *job, int channel, struct error *err);

#endif
