/** The entry point at the root of the WAR. It can use nothing but the JDK. */
@NullMarked
package org.holdout.boot;

import org.jspecify.annotations.NullMarked;
