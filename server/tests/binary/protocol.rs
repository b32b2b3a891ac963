//! Clients that race, cancel, ask about nothing, or send nonsense.

use serde_json::{Value, json};

use crate::support::{Editor, Folder, Setup, UNMET_BOUND, assert_has, hidden_type_in};

const CONTENT_MODIFIED: i32 = -32801;
const REQUEST_CANCELLED: i32 = -32800;
const ROW: &str = "pub fn row() -> impl Sized { [0u8; 0] }\n";

#[test]
fn a_request_that_races_edits_is_answered_for_its_own_text_or_not_at_all() {
    let folder = Folder::package(&[("src/lib.rs", ROW)]);
    let mut editor = folder.editor();
    editor.open("src/lib.rs");
    for round in [1..100, 100..200] {
        let ask = |length: usize| {
            editor.replace("src/lib.rs", &format!("; {}]", length - 1), &format!("; {length}]"));
            editor.ask("textDocument/codeLens", editor.about("src/lib.rs"));
            (length, editor.ask("textDocument/hover", editor.at("src/lib.rs", "impl")))
        };
        let asked: Vec<_> = round.clone().map(ask).collect();
        for (length, id) in asked {
            let response = editor.response(&id);
            if response["error"]["code"] != CONTENT_MODIFIED || length == round.end - 1 {
                assert_eq!(hidden_type_in(&response["result"]), format!("[u8; {length}]"));
            }
        }
    }
}

#[test]
fn a_cancelled_request_gets_one_response_and_spoils_no_other() {
    let folder = Folder::with(&[("a.rs", ROW)]);
    let mut editor = folder.editor();
    editor.open("a.rs");
    for _ in 0..20 {
        let id = editor.ask("textDocument/hover", editor.at("a.rs", "impl"));
        editor.notify("$/cancelRequest", json!({ "id": id }));
        let response = editor.response(&id);
        assert!(response["error"]["code"] == REQUEST_CANCELLED || hidden_type_in(&response["result"]) == "[u8; 0]");
    }
    editor.notify("$/cancelRequest", json!({ "id": "never asked" }));
    assert_eq!(editor.hidden("a.rs", "fn row"), "[u8; 0]");
}

fn assert_all_empty(editor: &mut Editor<'_>, file: &str, position: Value) {
    let mut parameters = editor.about(file);
    parameters["range"] = json!({ "start": position, "end": position });
    parameters["position"] = position;
    parameters["context"] = json!({ "diagnostics": [], "includeDeclaration": true });
    for method in ["hover", "definition", "typeDefinition", "references", "codeAction", "inlayHint"] {
        let answer = editor.request(&format!("textDocument/{method}"), parameters.clone());
        assert!(answer.is_null() || answer == json!([]), "{method}: {answer}");
    }
}

#[test]
fn positions_out_of_range_and_unknown_documents_get_empty_answers() {
    let folder = Folder::with(&[("a.rs", ROW), ("closed.rs", ROW)]);
    let mut editor = folder.editor_with(json!({ "inlayHints": { "enable": true } }));
    editor.open("a.rs");
    assert_all_empty(&mut editor, "a.rs", json!({ "line": u32::MAX, "character": u32::MAX }));
    assert_all_empty(&mut editor, "a.rs", json!({ "line": 1, "character": 9999 }));
    for unknown in ["closed.rs", "missing.rs", "git:/a.rs?ref=main"] {
        let change =
            json!({ "textDocument": { "uri": folder.uri(unknown), "version": 2 }, "contentChanges": [{ "text": "" }] });
        editor.notify("textDocument/didChange", change);
        assert_all_empty(&mut editor, unknown, json!({ "line": 0, "character": 17 }));
        assert!(editor.lenses(unknown).is_empty());
        editor.close(unknown);
    }

    let beyond = json!({ "start": { "line": 70, "character": 0 }, "end": { "line": 50, "character": 3 } });
    let changes = json!([{ "range": beyond, "text": "fn more() -> impl Sized {}" }]);
    let document = json!({ "uri": folder.uri("a.rs"), "version": 9 });
    editor.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
    assert_eq!(editor.lenses("a.rs").len(), 2);
}

#[test]
fn untitled_buffers_are_crates_of_their_own() {
    let folder = Folder::with(&[]);
    let mut editor = Editor::start(&folder, Setup { folders: Vec::new(), ..Setup::default() });
    editor.open_with("untitled:Untitled-1", ROW);
    editor.open_with("untitled:Untitled-2", UNMET_BOUND);
    assert_eq!(editor.hidden("untitled:Untitled-1", "fn row"), "[u8; 0]");
    assert_eq!(editor.diagnostics("untitled:Untitled-2").len(), 1);
    let uses = editor.list("textDocument/definition", editor.at("untitled:Untitled-1", "impl"));
    assert_eq!(uses[0]["uri"], "untitled:Untitled-1");
}

#[test]
fn a_malformed_message_is_refused_and_the_next_is_served() {
    let folder = Folder::with(&[("a.rs", ROW)]);
    let mut editor = folder.editor();
    editor.open("a.rs");
    let framed = |body: &[u8]| [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat();
    let nonsense = [
        framed(b"{\"jsonrpc\": "),
        framed(b"[1, 2]"),
        framed(b"\"\xff\xfe\""),
        framed(&[b'['; 100_000]),
        b"Content-Length: many\r\n\r\n".to_vec(),
        b"Content-Length: 99999999999999\r\n\r\n".to_vec(),
        b"Content-Type: text\r\n\r\n{}".to_vec(),
    ];
    for bytes in nonsense {
        editor.server.send_bytes(&bytes);
        assert!(editor.response(&Value::Null)["error"]["code"].is_i64());
        assert_eq!(editor.hidden("a.rs", "fn row"), "[u8; 0]");
    }

    editor.notify("textDocument/didOpen", json!({ "textDocument": 7 }));
    editor.server.send(json!({ "id": "unasked", "result": null }));
    let refused = [
        ("textDocument/hover", json!({ "position": "here" }), -32602),
        ("workspace/executeCommand", json!({ "command": "opaque-lsp.verify", "arguments": [1] }), -32602),
        ("opaque-lsp/nothing", json!({}), -32601),
    ];
    for (method, parameters, code) in refused {
        let id = editor.ask(method, parameters);
        assert_eq!(editor.response(&id)["error"]["code"], code, "{method}");
    }
    editor.quit();
}

/// Only a debug build can be told to panic.
#[cfg(debug_assertions)]
#[test]
fn a_panic_in_one_body_makes_that_body_unknown() {
    let folder = Folder::with(&[("a.rs", &format!("pub fn cursed() -> impl Sized {{}}\n{ROW}{UNMET_BOUND}"))]);
    let setup = Setup { variables: vec![("OPAQUE_LSP_PANIC_IN", "cursed")], ..Setup::default() };
    let mut editor = Editor::start(&folder, setup);
    editor.expects_panic = true;
    editor.open("a.rs");
    assert_has(editor.hidden("a.rs", "fn cursed"), "please report it");
    assert_eq!(editor.hidden("a.rs", "fn row"), "[u8; 0]");
    assert!(editor.diagnostics("a.rs").iter().any(|diagnostic| diagnostic["code"] == "E0277"));
    editor.replace("a.rs", "cursed", "cured");
    assert_eq!(editor.hidden("a.rs", "fn cured"), "()");
}
