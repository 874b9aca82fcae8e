package io.searchsync.search;

import io.searchsync.base.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.apache.hc.core5.http.HttpEntity;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;

/** Signs requests to an Amazon OpenSearch Service domain. The SDK loads only if this class does. */
final class AwsSigner {
  private final AwsCredentialsProvider chain = DefaultCredentialsProvider.builder().build();
  private final AwsV4HttpSigner signer = AwsV4HttpSigner.create();
  private final String endpoint;
  private final String region;

  AwsSigner(URI endpoint, String region) {
    this.endpoint = endpoint.toString().replaceFirst("/$", "");
    this.region = region;
  }

  /**
   * The headers to send, Host among them.
   *
   * @param path with its query string, escaped as it is sent
   */
  Map<String, List<String>> headers(String method, String path, @Nullable HttpEntity body) {
    SdkHttpRequest request =
        SdkHttpRequest.builder()
            .method(SdkHttpMethod.fromValue(method))
            .uri(URI.create(endpoint + path))
            .build();
    return signer
        .sign(
            signing ->
                signing
                    .identity(credentials())
                    .request(request)
                    .payload(body == null ? null : () -> content(body))
                    .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "es")
                    .putProperty(AwsV4HttpSigner.REGION_NAME, region))
        .request()
        .headers();
  }

  /** Asked for each request: the chain keeps them, and renews those that expire. */
  private AwsCredentials credentials() {
    try {
      return chain.resolveCredentials();
    } catch (SdkException e) {
      throw new SearchException(
          "aws-region is set, and there are no AWS credentials to sign with. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY or AWS_PROFILE, or give the machine or pod a role. "
              + Failures.rootMessage(e),
          e);
    }
  }

  private static InputStream content(HttpEntity body) {
    try {
      return body.getContent();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
