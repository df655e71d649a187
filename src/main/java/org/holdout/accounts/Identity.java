package org.holdout.accounts;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Someone whom the OpenID provider has vouched for.
 *
 * @param hash of the issuer and the subject, which alone say who it is
 * @param name only a suggestion, since people choose theirs at the provider
 * @param email if the provider has verified one
 */
public record Identity(String hash, String name, @Nullable String email) implements Serializable {}
