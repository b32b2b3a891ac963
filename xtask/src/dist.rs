//! Builds the release archive.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::process::Run;
use crate::rustc::host_triple;
use crate::{project_root, target_folder};

const DOCUMENTS: [&str; 3] = ["README.md", "LICENSE-APACHE", "LICENSE-MIT"];

/// Build target/dist/opaque-lsp-VERSION-TRIPLE.tar.gz, and print its path
#[derive(clap::Args)]
pub struct Task {
    /// The platform to build for [default: this one]
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// Pack this binary instead of building one
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
}

impl Task {
    pub fn run(self) -> Result<()> {
        let triple = self.target.clone().map_or_else(host_triple, Ok)?;
        let built =
            self.binary.map_or_else(|| build(self.target.as_deref()), |binary| Ok(binary.with_file_name("")))?;
        let archive = pack(&built, project_root(), &triple, &target_folder().join("dist"))?;
        println!("{}", archive.display());
        Ok(())
    }
}

/// Gives the folder of the programs.
fn build(target: Option<&str>) -> Result<PathBuf> {
    let status = Command::new("cargo")
        .args(["build", "--release", "--locked", "--package=opaque-lsp"])
        .args(target.map(|target| format!("--target={target}")))
        .current_dir(project_root())
        .status()?;
    ensure!(status.success(), "the release build failed");
    Ok(target_folder().join(target.unwrap_or_default()).join("release"))
}

fn pack(built: &Path, documents: &Path, triple: &str, output: &Path) -> Result<PathBuf> {
    let name = format!("opaque-lsp-{}-{triple}", env!("CARGO_PKG_VERSION"));
    std::fs::create_dir_all(output)?;
    let staging = tempfile::tempdir_in(output)?;
    let folder = staging.path().join(&name);
    std::fs::create_dir(&folder)?;
    let documents = DOCUMENTS.map(|document| (documents.join(document), document));
    let programs = program_names(triple).map(|name| (built.join(name), name));
    for (from, to) in documents.into_iter().chain(programs) {
        std::fs::copy(&from, folder.join(to)).with_context(|| format!("could not copy {}", from.display()))?;
    }
    // Relative paths, because GNU tar takes a Windows drive letter for a host name.
    let archive = format!("{name}.tar.gz");
    Command::new("tar").args(["-czf", &format!("../{archive}"), &name]).current_dir(staging.path()).stdout_text()?;
    Ok(output.join(archive))
}

fn program_names(triple: &str) -> [&'static str; 2] {
    if triple.contains("windows") { ["opaque-lsp.exe", "cargo-opaque.exe"] } else { ["opaque-lsp", "cargo-opaque"] }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_archive_holds_one_folder_with_the_binary_and_its_documents() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        DOCUMENTS
            .iter()
            .chain(&program_names("windows"))
            .for_each(|name| std::fs::write(root.join(name), name).unwrap());
        let archive = pack(root, root, "x86_64-pc-windows-msvc", root).unwrap();

        let listing = Command::new("tar").arg("-tf").arg(archive.file_name().unwrap()).current_dir(root).stdout_text();
        let prefix = format!("opaque-lsp-{}-x86_64-pc-windows-msvc/", env!("CARGO_PKG_VERSION"));
        let mut names: Vec<_> =
            listing.as_ref().unwrap().lines().map(|line| line.strip_prefix(&prefix).unwrap()).collect();
        names.sort();
        assert_eq!(names, ["", "LICENSE-APACHE", "LICENSE-MIT", "README.md", "cargo-opaque.exe", "opaque-lsp.exe"]);

        let manifest = std::fs::read_to_string(project_root().join("server/Cargo.toml")).unwrap();
        let for_binstall =
            [("name", "opaque-lsp"), ("version", env!("CARGO_PKG_VERSION")), ("target", "x86_64-pc-windows-msvc")]
                .iter()
                .fold(manifest, |text, (key, value)| text.replace(&format!("{{ {key} }}"), value));
        assert!(for_binstall.contains(&format!("/{}\"", archive.file_name().unwrap().display())));
        assert!(for_binstall.contains(&format!("bin-dir = \"{prefix}{{ bin }}")));
    }
}
