//! Hovers saved on disk, so that a project reopened unchanged answers before it has loaded.
//!
//! They are shown only if the same build of this program wrote them, the file is whole, the fingerprint of all
//! inputs is current, and no open document differs from its file. Anything else is a miss, and is overwritten later.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use opaque_insight::{Cancelled, Fingerprint, Hover, Span, Workspace, this_build, write_atomically};
use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::Url;

use super::document::{Document, detached_root};
use super::settings::Settings;
use crate::paths;
use crate::text::Text;

/// How many of the latest hovers are saved, besides those on the opaque types of open files.
const REMEMBERED_HOVERS: usize = 64;

/// The saved hover at `offset`, if it is sure to be what the analysis will say.
pub fn hover(document: &Document, offset: usize, open: &HashMap<Url, Document>, settings: &Settings) -> Option<Hover> {
    let Saved { fingerprint, text_digest, hovers } = settings.options.uses_cache.then(|| Saved::read(document))??;
    let hover = hovers.distinct.get(*hovers.words.get(&document.text.word_at(offset)?.start)?)?;
    let is_current = text_digest == paths::digest(&document.text.contents())
        && open.values().filter(|open| open.is_file()).all(Document::is_saved)
        && fingerprint.is_current(&document.root, &settings.options);
    is_current.then(|| hover.clone())
}

/// Keeps a project's saved hovers up to date. Only open files are visited: analysing the rest would cost time and
/// memory all day, for a hover that may never be asked.
pub struct Saver {
    root: PathBuf,
    remembered: VecDeque<(PathBuf, usize)>,
    /// What was worked out for each file since the inputs last changed.
    known: HashMap<PathBuf, Hovers>,
    is_due: bool,
}

impl Saver {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), remembered: VecDeque::new(), known: HashMap::new(), is_due: false }
    }

    pub fn is_due(&self) -> bool {
        self.is_due
    }

    pub fn inputs_changed(&mut self) {
        self.known.clear();
        self.is_due = true;
    }

    /// Notes a hover that the user asked for.
    pub fn remember(&mut self, path: &Path, offset: usize) {
        let place = (path.to_owned(), offset);
        if !self.remembered.contains(&place) {
            self.remembered.truncate(REMEMBERED_HOVERS - 1);
            self.remembered.push_front(place);
            self.is_due = true;
        }
    }

    pub fn save<'a>(
        &mut self,
        workspace: &mut Workspace,
        documents: impl Iterator<Item = &'a Document> + Clone,
        settings: &Settings,
    ) -> Result<(), Cancelled> {
        let is_wanted = std::mem::take(&mut self.is_due) && settings.options.uses_cache && self.root != detached_root();
        if !is_wanted || !documents.clone().all(Document::is_saved) {
            return Ok(());
        }
        for document in documents.filter(|document| !document.is_library) {
            let asked = self.remembered.iter().filter(|(path, _)| *path == document.path).map(|&(_, offset)| offset);
            let hovers = self.known.entry(document.path.clone()).or_default();
            let has_grown = hovers.complete(workspace, document, asked).inspect_err(|Cancelled| self.is_due = true)?;
            if !has_grown {
                continue;
            }
            // Taken last, since answering may load more.
            let Some(fingerprint) = workspace.fingerprint() else { return Ok(()) };
            let saved =
                Saved { fingerprint, text_digest: paths::digest(&document.text.contents()), hovers: hovers.clone() };
            if let Err(error) = saved.write(document) {
                tracing::warn!("cannot save answers: {error}");
            }
        }
        Ok(())
    }
}

/// The answers for one file.
#[derive(Serialize, Deserialize)]
struct Saved {
    fingerprint: Fingerprint,
    /// Of the text that the offsets refer to. An editor may have left out the file's BOM.
    text_digest: String,
    hovers: Hovers,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Hovers {
    distinct: Vec<Hover>,
    /// From the offset where a word starts to its index in `distinct`.
    words: BTreeMap<usize, usize>,
    #[serde(skip)]
    has_every_opaque: bool,
    /// How many words there were when it was last complete.
    #[serde(skip)]
    completed: usize,
}

impl Saved {
    fn read(document: &Document) -> Option<Self> {
        let contents = fs::read_to_string(file_for(document)).ok()?;
        let (seal, json) = contents.split_once('\n')?;
        (seal == seal_of(json)?).then(|| serde_json::from_str(json).ok())?
    }

    fn write(&self, document: &Document) -> std::io::Result<()> {
        let json = serde_json::to_string(self)?;
        let seal = seal_of(&json).ok_or_else(|| std::io::Error::other("this program's own file cannot be read"))?;
        write_atomically(&file_for(document), format!("{seal}\n{json}").as_bytes())
    }
}

impl Hovers {
    /// Adds what is missing. Returns whether anything is new since it was last complete.
    fn complete(
        &mut self,
        workspace: &mut Workspace,
        document: &Document,
        asked: impl Iterator<Item = usize>,
    ) -> Result<bool, Cancelled> {
        let contents = document.text.contents();
        let lenses = if self.has_every_opaque { Vec::new() } else { workspace.lenses(&document.path)? };
        let around_opaques = lenses.iter().flat_map(|lens| word_starts(&lens.span, &contents, &document.text));
        for word in around_opaques.chain(asked.filter_map(|offset| Some(document.text.word_at(offset)?.start))) {
            if !self.words.contains_key(&word)
                && let Some(hover) = workspace.hover(&document.path, word)?
            {
                if self.distinct.last() != Some(&hover) {
                    self.distinct.push(hover);
                }
                self.words.insert(word, self.distinct.len() - 1);
            }
        }
        self.has_every_opaque = true;
        Ok(std::mem::replace(&mut self.completed, self.words.len()) < self.completed)
    }
}

/// The words of an opaque, and those just before it on its line, where an alias has its name.
fn word_starts<'a>(opaque: &Span, contents: &str, text: &'a Text) -> impl Iterator<Item = usize> + use<'a> {
    const LOOK_BACK: usize = 80;
    let line_start = contents.get(..opaque.range.start).and_then(|before| before.rfind('\n')).unwrap_or(0);
    let offsets = line_start.max(opaque.range.start.saturating_sub(LOOK_BACK))..opaque.range.end;
    offsets.filter(|&offset| text.word_at(offset).is_some_and(|word| word.start == offset))
}

fn file_for(document: &Document) -> PathBuf {
    paths::cache_dir().join("answers").join(paths::digest(&document.path) + ".json")
}

/// Ties the contents to this build of the program, and shows damage.
fn seal_of(json: &str) -> Option<String> {
    Some(paths::digest(&(this_build()?, json)))
}
