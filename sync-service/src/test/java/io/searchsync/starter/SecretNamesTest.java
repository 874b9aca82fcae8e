package io.searchsync.starter;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SecretNamesTest {
  @Test
  void whatOpensAnAccountIsASecret() {
    String names =
        """
        user_activation_key activationKey ACTIVATION_CODE activation reset_key password_reset_token resetCode
        api_key APIKey apikey2 rp_token user_email_token access_tokens verification_code verify_code
        email_confirmation_code secure_key auth_code sms_code consumer_key app_key license_key
        two_factor_recovery_codes user_pass password_hash client_secret 验证码""";

    assertThat(names.split("\\s+", -1)).allMatch(SecretNames::matches);
  }

  @Test
  void namesThatOnlyResembleOneAreKept() {
    String names =
        """
        meta_key keywords url_key sort_key monkey code country_code preset_code deactivation_code author_key
        activation_date reset_at verification_status verified is_secret token_count tokenizer max_tokens
        password_changed_at secretary passenger pass_rate shipping hashtag confirmation_sent_at""";

    assertThat(names.split("\\s+", -1)).noneMatch(SecretNames::matches);
  }
}
