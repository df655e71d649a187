/** Starts and stops PostgreSQL, Payara Micro and the local worker. */
@NullMarked
package org.holdout.server;

import org.jspecify.annotations.NullMarked;
