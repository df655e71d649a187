package org.holdout.web;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BrowserRulesTest {
  @Test
  void eitherTheProxyOrThePublicAddressMeansHttps() {
    assertThat(BrowserRules.isHttps("HTTPS, http", "")).isTrue();
    assertThat(BrowserRules.isHttps("http", "https://tasks.example.org")).isTrue();
    assertThat(BrowserRules.isHttps(null, "http://tasks.example.org")).isFalse();
  }
}
