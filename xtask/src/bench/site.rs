//! The place in a crate where the benchmark edits and asks.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, bail};
use opaque_fixtures::Solver;
use regex_lite::Regex;

use super::client::{Client, Position};
use crate::cache_folder;
use crate::functions::opaque_fns;
use crate::published::{Crate, copy_folder};
use crate::rustc::Rustc;

/// A function that returns an opaque, in a copy of a crate. Its body opens with a statement that the edits rewrite.
pub struct Site {
    pub package: PathBuf,
    pub file: PathBuf,
    /// The file as it was published.
    source: String,
    body_start: usize,
    opaque: Position,
    /// The outermost name in the hidden type, according to rustc.
    hidden_name: String,
}

#[derive(Clone, Copy)]
pub enum Asker {
    OpaqueLsp,
    RustAnalyzer,
}

impl Site {
    /// Takes a typical function: from the middle of the crate's, ordered by the length of their hidden types.
    pub fn prepare(krate: &Crate, rustc: &Rustc) -> Result<Site> {
        let package = cache_folder()?.join("bench").join(krate.folder_name());
        copy_folder(&krate.folder()?, &package)?;
        let judgement = krate.judgement(rustc, Solver::Old)?;
        let mut opaques: Vec<_> = judgement.written_opaques().collect();
        opaques.sort_by_key(|opaque| (opaque.text.len(), opaque.place()));
        let middle = opaques.len() / 2;
        opaques.rotate_left(middle);

        let outermost_name = Regex::new(r"^(?:\w+::|\{)*(\w+)(?:[<@]|$)")?;
        for opaque in opaques {
            let file = package.join(&opaque.file);
            let source = std::fs::read_to_string(&file)?;
            let functions = opaque_fns(&source, &opaque.file, &judgement.opaques)?;
            let function = functions.iter().find(|found| (found.line, found.column) == (opaque.line, opaque.column));
            if let Some((function, name)) = function.zip(outermost_name.captures(&opaque.text)) {
                let site = Site {
                    package,
                    file,
                    body_start: function.body_start,
                    opaque: Position::at(&source, function.keyword_start),
                    source,
                    hidden_name: name[1].to_owned(),
                };
                return site.save(0).map(|()| site);
            }
        }
        bail!("no function of {krate} returns a bare `impl Trait`")
    }

    pub fn save(&self, version: u32) -> Result<()> {
        let (before, after) = self.source.split_at(self.body_start);
        Ok(std::fs::write(&self.file, [before, &statement(version), after].concat())?)
    }

    /// Turns the previous version of the open file into this one.
    pub fn edit(&self, client: &mut Client, version: u32) -> Result<()> {
        let end = self.in_statement(statement(version - 1).len());
        client.replace(version, self.in_statement(0), end, &statement(version))
    }

    pub fn ask(&self, client: &mut Client, asker: Asker, version: u32) -> Result<()> {
        match asker {
            Asker::OpaqueLsp => client.hover_until(self.opaque, &self.hidden_name),
            Asker::RustAnalyzer => {
                client.hover_until(self.in_statement("let _".len()), &format!("Option<[u8; {version}]>"))
            }
        }
    }

    fn in_statement(&self, offset: usize) -> Position {
        let start = Position::at(&self.source, self.body_start);
        Position { character: start.character + offset, ..start }
    }
}

/// Its type needs the standard library, and is new in each version.
fn statement(version: u32) -> String {
    format!("let _edited = Some([0u8; {version}]);")
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file.strip_prefix(&self.package).unwrap_or(&self.file);
        write!(f, "{}:{}, which hides a `{}`", file.display(), self.opaque.line + 1, self.hidden_name)
    }
}
