package dev.steppe.ui;

import java.util.List;

/**
 * What one handler of the dashboard does for two tokens, when it is asked about {@link Payroll}.
 *
 * @param reader for a token that may read nodes and the namespace, and change nothing
 * @param outsider for a token that may do everything, but in another namespace
 */
record PageRule(String method, String pattern, Outcome reader, Outcome outsider) {
  enum Outcome {
    /** The page names the object. */
    SHOWN,
    /** The page opens, without the object. */
    BLANK,
    /** The page says that the token does not allow this. */
    REFUSED,
    /** The editor keeps the text, and has a refusal in place of the plan. */
    UNPLANNED,
    NOT_FOUND,
    /** For signing in and out, which anyone may try. */
    OPEN
  }

  private static final String TABLE =
      """
      GET  /ui                          SHOWN   BLANK
      GET  /ui/                         SHOWN   BLANK
      GET  /ui/jobs                     SHOWN   BLANK
      GET  /ui/jobs/                    SHOWN   BLANK
      GET  /ui/jobs/{*path}             SHOWN   REFUSED
      GET  /ui/search                   BLANK   BLANK
      GET  /ui/diff                     SHOWN   REFUSED
      GET  /ui/review                   REFUSED REFUSED
      POST /ui/review                   REFUSED REFUSED
      GET  /ui/dispatch                 REFUSED REFUSED
      POST /ui/dispatch                 REFUSED REFUSED
      POST /ui/dispatch/confirm         REFUSED REFUSED
      GET  /ui/run                      REFUSED REFUSED
      GET  /ui/jobs/run                 REFUSED REFUSED
      POST /ui/run                      REFUSED UNPLANNED
      POST /ui/run/apply                REFUSED UNPLANNED
      GET  /ui/proposals                SHOWN   BLANK
      GET  /ui/proposals/{id}           SHOWN   REFUSED
      POST /ui/proposals/{id}/approve   REFUSED REFUSED
      POST /ui/proposals/{id}/reject    REFUSED REFUSED
      POST /ui/proposals/{id}/apply     REFUSED REFUSED
      GET  /ui/allocations/{id}         SHOWN   REFUSED
      GET  /ui/allocations/{id}/logs    REFUSED REFUSED
      POST /ui/allocations/{id}/restart REFUSED REFUSED
      GET  /ui/allocations/{id}/usage   BLANK   REFUSED
      GET  /ui/allocations/{id}/files   REFUSED REFUSED
      POST /ui/allocations/{id}/download REFUSED REFUSED
      GET  /ui/allocations/{id}/terminal REFUSED REFUSED
      GET  /ui/allocations/{id}/exec    REFUSED REFUSED
      GET  /ui/timeline                 BLANK   REFUSED
      GET  /ui/map                      SHOWN   REFUSED
      GET  /ui/nodes/{id}/usage         BLANK   REFUSED
      GET  /ui/deployments/{id}         SHOWN   REFUSED
      POST /ui/deployments/{id}/{action} REFUSED REFUSED
      GET  /ui/nodes                    SHOWN   REFUSED
      GET  /ui/clients                  SHOWN   REFUSED
      GET  /ui/nodes/{id}               SHOWN   REFUSED
      GET  /ui/clients/{id}             SHOWN   REFUSED
      GET  /ui/drain                    REFUSED REFUSED
      POST /ui/drain                    REFUSED REFUSED
      POST /ui/nodes/{id}/cancel-drain  REFUSED REFUSED
      POST /ui/nodes/{id}/eligibility   REFUSED REFUSED
      GET  /ui/services                 SHOWN   BLANK
      GET  /ui/services/{*path}         SHOWN   REFUSED
      GET  /ui/variables                SHOWN   BLANK
      GET  /ui/variables/var/{*path}    SHOWN   REFUSED
      POST /ui/variables/var/{*path}    SHOWN   REFUSED
      GET  /ui/variables/new            REFUSED BLANK
      POST /ui/variables/edit           REFUSED REFUSED
      POST /ui/variables/plan           REFUSED REFUSED
      GET  /ui/session                  OPEN    OPEN
      GET  /ui/sign-in                  OPEN    OPEN
      POST /ui/sign-in                  OPEN    OPEN
      POST /ui/sign-in/link             OPEN    OPEN
      POST /ui/sign-in/provider         OPEN    OPEN
      POST /ui/sign-in/finish           OPEN    OPEN
      POST /ui/sign-out                 OPEN    OPEN
      GET  /ui/settings/tokens          OPEN    OPEN
      GET  /ui/{section:(?!assets$|servers$|evaluations$).+}/** NOT_FOUND NOT_FOUND
      """;

  static List<PageRule> all() {
    return TABLE
        .lines()
        .map(line -> line.split(" +"))
        .map(row -> new PageRule(row[0], row[1], Outcome.valueOf(row[2]), Outcome.valueOf(row[3])))
        .toList();
  }

  static List<PageRule> guarded() {
    return all().stream().filter(rule -> rule.reader != Outcome.OPEN).toList();
  }

  String route() {
    return method + " " + pattern;
  }
}
