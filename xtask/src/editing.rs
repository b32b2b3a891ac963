//! Edits a published crate at random in a running server, and compares its answers with a fresh server's.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::cache_folder;
use crate::client::{Client, Position, Server};
use crate::product::Product;
use crate::published::Crate;
use crate::slips::Slip;

/// Edit a crate at random in a running server, and compare every diagnostic and hover with a fresh start's (Linux only)
#[derive(clap::Args)]
pub struct Task {
    /// A listed crate's name, or any NAME@VERSION
    #[arg(long = "crate", value_name = "CRATE", value_parser = Crate::named, default_value = "mini-redis@0.4.1")]
    krate: Crate,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many times to compare
    #[arg(long, default_value_t = 20)]
    rounds: u32,
    /// How many edits come before each comparison
    #[arg(long, default_value_t = 12)]
    edits: u32,
}

/// The files that are open, and their texts.
type Texts = BTreeMap<PathBuf, String>;

struct Editor {
    client: Client,
    diagnostics: BTreeMap<String, Vec<Value>>,
}

impl Task {
    pub fn run(self) -> Result<()> {
        let folder = cache_folder()?.join("editing").join(self.krate.folder_name());
        self.krate.copy_unpinned(&folder)?;
        let server = Server { program: Product::find()?.path, settings: json!({}) };
        let originals = sources(&folder.join("src"))?;
        let (mut texts, mut random) = (originals.clone(), fastrand::Rng::with_seed(self.seed));
        let mut edited = Editor::start(&server, &folder, &texts)?;
        edited.answers(&texts)?;

        let (mut compared, mut diagnostics, mut differing) = (0, 0, 0);
        for round in 0..self.rounds {
            for version in round * self.edits..(round + 1) * self.edits {
                let (file, text) = random.choice(&mut texts).context("the crate has no source file")?;
                *text = random_edit(text, &originals[file], &mut random);
                edited.client.set_text(file, version + 2, text)?;
                // A question between two edits leaves some answers fresh, and others not yet looked at.
                if let Some(position) = random.choice(hover_positions(text)) {
                    edited.client.hover(file, position)?;
                }
            }
            let found = edited.answers(&texts)?;
            let expected = Editor::start(&server, &folder, &texts)?.answers(&texts)?;
            for (place, answer) in expected.iter().filter(|&(place, answer)| found.get(place) != Some(answer)) {
                eprintln!("round {round}, {place}\n  fresh:  {answer}\n  edited: {}", json!(found.get(place)));
            }
            differing += usize::from(found != expected);
            compared += expected.len();
            diagnostics += edited.diagnostics.values().map(Vec::len).sum::<usize>();
        }
        println!(
            "{}: {compared} answers with {diagnostics} diagnostics compared; {differing} rounds differ",
            self.krate
        );
        ensure!(diagnostics > 0, "no edit caused a diagnostic");
        ensure!(differing == 0, "an edit left something stale");
        Ok(())
    }
}

impl Editor {
    fn start(server: &Server, folder: &Path, texts: &Texts) -> Result<Editor> {
        let mut files = texts.iter();
        let (first, text) = files.next().context("the crate has no source file")?;
        let client = Client::start(server, folder, first)?;
        client.set_text(first, 1, text)?;
        files.try_for_each(|(file, text)| client.open(file, text))?;
        Ok(Editor { client, diagnostics: BTreeMap::new() })
    }

    /// By the place that each is about.
    fn answers(&mut self, texts: &Texts) -> Result<BTreeMap<String, Value>> {
        let mut answers = BTreeMap::new();
        for (file, text) in texts {
            for position in hover_positions(text) {
                let place = format!("{}:{}:{}", file.display(), position.line + 1, position.character + 1);
                answers.insert(place, self.client.hover(file, position)?);
            }
        }
        self.client.process().wait_until_quiet()?;
        self.diagnostics.extend(self.client.take_published());
        answers.extend(self.diagnostics.iter().map(|(uri, shown)| (uri.clone(), json!(shown))));
        Ok(answers)
    }
}

fn sources(folder: &Path) -> Result<Texts> {
    let files = WalkDir::new(folder).into_iter().flatten().map(|entry| entry.into_path());
    let rust = files.filter(|file| file.extension().is_some_and(|extension| extension == "rs"));
    rust.map(|file| Ok((file.clone(), fs::read_to_string(file)?))).collect()
}

fn hover_positions(text: &str) -> Vec<Position> {
    let offsets = ["impl ", "async ", "await"].into_iter().flat_map(|word| text.match_indices(word));
    offsets.map(|(offset, _)| Position::at(text, offset)).collect()
}

/// A slip, a line of code lost, or the file as it was. A lost line may be a field, an import or an attribute.
fn random_edit(text: &str, original: &str, random: &mut fastrand::Rng) -> String {
    match random.u8(..4) {
        0 => original.to_owned(),
        1 => {
            let is_code = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with("//");
            let line = random.choice(Vec::from_iter(text.split_inclusive('\n').filter(is_code)));
            line.map_or_else(String::new, |line| text.replacen(line, "", 1))
        }
        _ => Slip::random(text, random).map_or_else(|| original.to_owned(), |slip| slip.applied(text)),
    }
}
