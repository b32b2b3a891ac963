// Keeps one server running, and the status item true to it.

import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import * as vscode from "vscode";
import { type InitializeParams, LanguageClient, RevealOutputChannelOn, State } from "vscode-languageclient/node";
import { findServer } from "./executable";
import { linkUntitledBuffers } from "./links";
import { EXPLAIN, NAME, SHOW_FUTURE, SHOW_LOCATIONS, STATUS_NOTIFICATION, type Status } from "./protocol";
import { chosenSettings } from "./settings";
import { StatusItem } from "./status";
import type { Subject } from "./subject";

export class Server {
  readonly log = vscode.window.createOutputChannel(NAME, { log: true });
  readonly status = new StatusItem();
  private readonly answersChanged = new vscode.EventEmitter<void>();
  /** For a reason other than an edit: the settings, the files on disk, a restart. */
  readonly onDidChangeAnswers = this.answersChanged.event;
  private client: LanguageClient | undefined;
  /** Starts and stops take turns, so that two restarts leave one server. */
  private latestChange = Promise.resolve();

  constructor(private readonly extensionFolder: string) {}

  restart(): Promise<void> {
    this.latestChange = this.latestChange.then(async () => {
      await this.stop();
      await this.start().catch((error: unknown) => void this.reportFailure(error));
    });
    return this.latestChange;
  }

  /** Waits for a start that is under way. Throws if there is no server. */
  async running(): Promise<LanguageClient> {
    await this.latestChange;
    if (!this.client?.isRunning()) {
      throw new Error(`The server is not running. "${NAME}: Show Log" says why.`);
    }
    return this.client;
  }

  async askAbout<Answer>(request: string, subject: Subject): Promise<Answer | null> {
    const client = await this.running();
    const place = client.code2ProtocolConverter.asTextDocumentPositionParams(...(await subject.place()));
    return client.sendRequest<Answer | null>(request, place);
  }

  async settingsChanged(change: vscode.ConfigurationChangeEvent): Promise<void> {
    if (change.affectsConfiguration(`${NAME}.server`)) {
      await this.restart();
    } else if (change.affectsConfiguration(NAME) && this.client?.needsStop()) {
      await this.client.sendNotification("workspace/didChangeConfiguration", { settings: chosenSettings() });
    }
  }

  async dispose(): Promise<void> {
    await this.stop();
    this.status.dispose();
    this.answersChanged.dispose();
    this.log.dispose();
  }

  private async start(): Promise<void> {
    const executable = await findServer(this.extensionFolder);
    this.log.info(`starting ${executable.command}`);
    // The library would mark every line of the server's log as an error.
    const copyToLog = (lines: Readable): void =>
      void createInterface(lines).on("line", (line) => {
        this.log.info(line);
      });
    const client = new Client(NAME, NAME, executable, {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "rust" })),
      initializationOptions: chosenSettings,
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      stdioOptions: { stdout: copyToLog, stderr: copyToLog },
      middleware: {
        workspace: { configuration: ({ items }) => items.map(chosenSettings) },
        provideHover: async (document, position, token, next) => {
          const hover = await next(document, position, token);
          if (hover) {
            linkUntitledBuffers(hover);
          }
          return hover;
        },
      },
    });
    client.onNotification(STATUS_NOTIFICATION, (status: Status) => {
      this.status.show(status);
      this.answersChanged.fire();
    });
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Starting) {
        this.status.show({ state: "loading", health: "ok", solver: null, message: "Starting the server" });
      } else if (newState !== State.Running) {
        this.status.showStopped("The server has stopped.");
      }
    });
    this.client = client;
    await client.start();
  }

  private async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // A server that does not answer is killed by the library, which then rejects.
    await client?.dispose().catch((error: unknown) => {
      this.log.warn(String(error));
    });
  }

  private async reportFailure(error: unknown): Promise<void> {
    const message = error instanceof Error ? error.message : String(error);
    this.log.error(message);
    this.status.showStopped(message);
    // A notification makes a link of `[a](b)`, and the message may quote a setting.
    const choice = await vscode.window.showErrorMessage(
      `${NAME}: ${message.replaceAll("](", "] (")}`,
      "Open Settings",
      "Try Again",
    );
    if (choice === "Open Settings") {
      await vscode.commands.executeCommand("workbench.action.openSettings", `${NAME}.server.path`);
    } else if (choice === "Try Again") {
      await this.restart();
    }
  }
}

class Client extends LanguageClient {
  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = {
      opaqueLsp: { commands: [SHOW_LOCATIONS, EXPLAIN, SHOW_FUTURE], status: true },
    };
  }
}
