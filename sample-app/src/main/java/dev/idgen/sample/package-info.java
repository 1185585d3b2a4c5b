/** A small shop whose keys went from auto-increment to Snowflake ids. */
@NullMarked
package dev.idgen.sample;

import org.jspecify.annotations.NullMarked;
