/** How a command ends: its status and message, and what happens when it is stopped. */
package dev.logsieve.pipeline.error;
