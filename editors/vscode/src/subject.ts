// The place that a panel is about. It moves with the text around it.

import * as vscode from "vscode";

/** As it is kept over a reload of the window. */
export interface SavedSubject {
  uri: string;
  offset: number;
}

export class Subject {
  private constructor(
    private readonly uri: vscode.Uri,
    private offset: number,
  ) {}

  static at(document: vscode.TextDocument, position: vscode.Position): Subject {
    return new Subject(document.uri, document.offsetAt(position));
  }

  static restored({ uri, offset }: SavedSubject): Subject {
    return new Subject(vscode.Uri.parse(uri), offset);
  }

  saved(): SavedSubject {
    return { uri: this.uri.toString(), offset: this.offset };
  }

  /** Opens the document again if it was closed, since the server answers only about open ones. */
  async place(): Promise<[vscode.TextDocument, vscode.Position]> {
    const document = await vscode.workspace.openTextDocument(this.uri);
    return [document, document.positionAt(this.offset)];
  }

  follow({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (document.uri.toString() !== this.uri.toString()) {
      return;
    }
    for (const { rangeOffset, rangeLength, text } of contentChanges) {
      if (rangeOffset + rangeLength <= this.offset) {
        this.offset += text.length - rangeLength;
      } else if (rangeOffset < this.offset) {
        this.offset = Math.min(this.offset, rangeOffset + text.length);
      }
    }
  }
}
