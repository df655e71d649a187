package org.holdout.accounts;

import java.io.Serializable;

/** What a browser session remembers. It lasts until the account's password changes. */
public record SignIn(long account, String passwordStamp) implements Serializable {}
