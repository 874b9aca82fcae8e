package io.searchsync.search;

import co.elastic.clients.transport.rest5_client.low_level.RequestOptions;
import java.io.IOException;
import java.time.Duration;
import org.apache.hc.client5.http.async.AsyncExecCallback;
import org.apache.hc.client5.http.async.AsyncExecChain;
import org.apache.hc.client5.http.async.AsyncExecChainHandler;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.nio.AsyncEntityProducer;
import org.apache.hc.core5.util.Timeout;

/**
 * Gives each request its own timeout. Rest5Client accepts a RequestConfig and never passes it to
 * the HTTP client, so the timeout travels there as a header, which goes no further.
 */
final class RequestTimeouts implements AsyncExecChainHandler {
  private static final String HEADER = "Searchsync-Timeout";

  static RequestOptions.Builder options(Duration timeout) {
    return RequestOptions.DEFAULT.toBuilder().addHeader(HEADER, timeout.toString());
  }

  @Override
  public void execute(
      HttpRequest request,
      AsyncEntityProducer body,
      AsyncExecChain.Scope scope,
      AsyncExecChain chain,
      AsyncExecCallback callback)
      throws HttpException, IOException {
    Timeout timeout = Timeout.of(Duration.parse(request.getHeader(HEADER).getValue()));
    request.removeHeaders(HEADER);
    scope.clientContext.setRequestConfig(
        RequestConfig.custom()
            .setResponseTimeout(timeout)
            .setConnectionRequestTimeout(timeout)
            .build());
    chain.proceed(request, body, scope, callback);
  }
}
