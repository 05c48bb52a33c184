/** Reads URL lists, hosts files and Adblock lists, and works out the layout of each. */
package dev.logsieve.intersect.list;
