// @ts-check
"use strict";

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @param {vscode.ExtensionContext} context */
async function activate(context) {
  const command = vscode.workspace.getConfiguration("ludus").get("path", "ludus");
  // A game also depends on files that are not open: its parts, its base and its corpus.
  const fileEvents = vscode.workspace.createFileSystemWatcher("**/*.{lud,toml}");
  context.subscriptions.push(fileEvents);
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "lud" }));
  client = new LanguageClient(
    "ludus",
    { command, args: ["lsp"] },
    { documentSelector, synchronize: { fileEvents } },
  );
  try {
    await client.start();
  } catch {
    client = undefined;
    vscode.window.showErrorMessage(
      `Could not run "${command} lsp". Install ludus, or give its location in the setting "ludus.path".`,
    );
  }
}

/** @returns {Promise<void> | undefined} */
function deactivate() {
  return client?.stop();
}

module.exports = { activate, deactivate };
