/* What a warden may tell the router about its stage. If one of these fails, the job ends. */
#ifndef ROUTER_REPORTS_H
#define ROUTER_REPORTS_H

#include "router/router.h"

handler report_hello, report_text, report_activity, report_grounds, report_page, report_progress,
    report_visit, report_model_request, report_far_task, report_result, report_failure,
    report_violation;

#endif
