package io.searchsync.search;

import io.searchsync.base.Json;
import tools.jackson.databind.JsonNode;

/** An answer of AWS's access control, which stands before the cluster and has a form of its own. */
final class AwsRefusal {
  /** The request is not rightly signed. */
  static final String LOGIN = "aws_login_refused";

  /** The policy does not allow this request, though it may allow others. */
  private static final String POLICY = "aws_access_denied";

  private AwsRefusal() {}

  /** The error in a reply, as the cluster would have put it. */
  static JsonNode errorIn(int status, JsonNode reply) {
    JsonNode message = reply.has("Message") ? reply.path("Message") : reply.path("message");
    if (status != 403 || reply.has("error") || !message.isString()) {
      return reply.path("error");
    }
    // Further lines repeat the request's headers, and so the session token.
    String words = message.asString().lines().findFirst().orElse("").replaceFirst("\\.$", "");
    if (words.contains("User: anonymous")) {
      return error(POLICY, words + ". Set elasticsearch.aws-region to have requests signed");
    }
    if (words.contains("is not authorized")) {
      return error(POLICY, words + ". Allow es:ESHttp* on the domain in its access policy");
    }
    return words.matches("(?i).*(signature|security token|credential should be scoped).*")
        ? error(
            LOGIN,
            words
                + ". Check the AWS credentials, elasticsearch.aws-region and this machine's clock")
        : error(POLICY, words);
  }

  private static JsonNode error(String type, String reason) {
    return Json.object().put("type", type).put("reason", reason);
  }
}
