/** Who is calling: accounts, the ways into them, and the mail that they get. */
@NullMarked
package org.holdout.accounts;

import org.jspecify.annotations.NullMarked;
