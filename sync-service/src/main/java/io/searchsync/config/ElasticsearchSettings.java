package io.searchsync.config;

import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param url the cluster's address, or a list of its nodes' addresses; a path prefix is kept
 * @param user user for basic authentication
 * @param password its password
 * @param apiKey an encoded API key, instead of user and password
 * @param awsRegion the region of an Amazon OpenSearch Service domain, to have requests signed with
 *     AWS credentials instead
 * @param caCertificate PEM file of the authority that signed the cluster's certificates
 */
public record ElasticsearchSettings(
    @DefaultValue List<URI> url,
    @Nullable String user,
    @Nullable Secret password,
    @Nullable Secret apiKey,
    @Nullable String awsRegion,
    @Nullable String caCertificate) {

  public ElasticsearchSettings {
    Require.that(
        !url.isEmpty(), "url", "is missing; set it to an address such as http://127.0.0.1:9200");
    for (URI address : url) {
      Require.that(
          address.getHost() != null
              && ("http".equals(address.getScheme()) || "https".equals(address.getScheme())),
          "url",
          "must look like http://host:9200 or https://host:9200");
      Require.that(
          address.getUserInfo() == null,
          "url",
          "holds a user; move it to elasticsearch.user and elasticsearch.password, which are never logged");
      Require.that(
          address.getPath().equals(url.get(0).getPath()),
          "url",
          "lists different path prefixes; use the same one for every node");
    }
    Require.that(
        user == null || apiKey == null, "api-key", "is set beside user; keep one of the two");
    if (awsRegion != null) {
      Require.that(
          awsRegion.matches("[a-z]+(-[a-z]+)+-\\d+"), "aws-region", "must look like eu-west-1");
      Require.that(
          user == null && apiKey == null,
          "aws-region",
          "is set beside a user or an api-key; keep one way to log in");
      Require.that(
          url.size() == 1,
          "url",
          "lists several addresses; with aws-region, give only the domain's endpoint");
    }
    Require.that(
        (user == null) == (password == null),
        user == null ? "user" : "password",
        "is missing; set both user and password, or neither");
  }
}
