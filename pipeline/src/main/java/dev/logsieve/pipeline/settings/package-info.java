/** One typed declaration for each setting, and how flags and HOCON files give them values. */
package dev.logsieve.pipeline.settings;
