//! How soon an edit in one crate shows as an error in a closed file of another, in a workspace of 100,000 lines.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::{median_time, timed};
use crate::client::{Client, Position, Server};
use crate::product::Product;
use crate::table::{print_head, print_row};

const CRATES: usize = 10;
const FILES: usize = 20;
/// Of ten lines each.
const ITEMS: usize = 50;
const EDITS: u32 = 10;

const SOUND: &str = "std::sync::Arc::new(0u8)";
const GUILTY: &str = "std::rc::Rc::new(0u8)";

pub fn run(product: &Product) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let root = folder.path().canonicalize()?;
    write_workspace(&root, ITEMS)?;
    let (edited, spawner) = (root.join("part0/src/lib.rs"), root.join(format!("part{}/src/lib.rs", CRATES - 1)));
    let text = fs::read_to_string(&edited)?;
    let place = |word: &str| Position::at(&text, text.find(word).expect("the first crate has it"));

    let mut client = Client::start(&Server { program: product.path.clone(), settings: json!({}) }, &root, &edited)?;
    client.hover_until(place("async"), "Send")?;
    let time = median_time(1..=EDITS, |version| {
        client.process().wait_until_quiet()?;
        let (old, new) = if version % 2 == 1 { (SOUND, GUILTY) } else { (GUILTY, SOUND) };
        let start = place(SOUND);
        let end = Position { character: start.character + old.len(), ..start };
        timed(|| {
            client.replace(version, start, end, new).and_then(|()| client.wait_for_errors(&spawner, new == GUILTY))
        })
    })?;
    print_head(&["workspace", "edit to error, or to its end, nine crates away (ms)"]);
    print_row(&[format!("{} lines", CRATES * FILES * ITEMS * 10), format!("{time:.0}")]);
    println!();
    client.stop()
}

/// Each crate awaits the `relay` of the one before, and the last spawns it.
fn write_workspace(root: &Path, items: usize) -> Result<()> {
    fs::write(root.join("Cargo.toml"), "[workspace]\nresolver = \"3\"\nmembers = [\"part*\"]\n")?;
    for index in 0..CRATES {
        let source = root.join(format!("part{index}/src"));
        fs::create_dir_all(&source)?;
        let mut manifest = format!("[package]\nname = \"part{index}\"\nedition = \"2024\"\n[dependencies]\n");
        let mut library = match index.checked_sub(1) {
            None => format!("pub async fn relay() {{ let _held = {SOUND}; async {{}}.await }}\n"),
            Some(before) => {
                manifest += &format!("part{before} = {{ path = \"../part{before}\" }}\n");
                format!("pub async fn relay() {{ part{before}::relay().await }}\n")
            }
        };
        if index == CRATES - 1 {
            library += "fn spawn(_: impl Future + Send) {}\npub fn start() { spawn(relay()) }\n";
        }
        for file in 0..FILES {
            library += &format!("pub mod file{file};\n");
            fs::write(source.join(format!("file{file}.rs")), (0..items).map(filler).collect::<String>())?;
        }
        fs::write(source.join("lib.rs"), library)?;
        fs::write(source.with_file_name("Cargo.toml"), manifest)?;
    }
    Ok(())
}

fn filler(n: usize) -> String {
    format!(
        "pub fn words{n}(text: &str) -> impl Iterator<Item = String> {{
    text.split(' ').filter(|word| word.len() > {n}).map(str::to_uppercase)
}}

pub async fn count{n}(text: String) -> usize {{
    let words: Vec<String> = words{n}(&text).collect();
    std::future::ready(()).await;
    words.len()
}}

"
    )
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;
    use crate::process::Run;

    #[test]
    fn the_workspace_compiles_until_it_is_edited() {
        let folder = tempfile::tempdir().unwrap();
        write_workspace(folder.path(), 1).unwrap();
        let check = || Command::new("cargo").args(["check", "--quiet"]).current_dir(folder.path()).stdout_text();
        check().unwrap();
        let first = folder.path().join("part0/src/lib.rs");
        fs::write(&first, fs::read_to_string(&first).unwrap().replace(SOUND, GUILTY)).unwrap();
        assert!(check().is_err());
    }
}
