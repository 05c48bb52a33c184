/** Turns a record's key and a list's entry into join keys, for each kind of match. */
package dev.logsieve.intersect.keys;
