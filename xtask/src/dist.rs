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
        let binary = self.binary.map_or_else(|| build(self.target.as_deref(), &triple), Ok)?;
        let archive = pack(&binary, project_root(), &triple, &target_folder().join("dist"))?;
        println!("{}", archive.display());
        Ok(())
    }
}

fn build(target: Option<&str>, triple: &str) -> Result<PathBuf> {
    let status = Command::new("cargo")
        .args(["build", "--release", "--locked", "--package=opaque-lsp"])
        .args(target.map(|target| format!("--target={target}")))
        .current_dir(project_root())
        .status()?;
    ensure!(status.success(), "the release build failed");
    Ok(target_folder().join(target.unwrap_or_default()).join("release").join(binary_name(triple)))
}

fn pack(binary: &Path, documents: &Path, triple: &str, output: &Path) -> Result<PathBuf> {
    let name = format!("opaque-lsp-{}-{triple}", env!("CARGO_PKG_VERSION"));
    std::fs::create_dir_all(output)?;
    let staging = tempfile::tempdir_in(output)?;
    let folder = staging.path().join(&name);
    std::fs::create_dir(&folder)?;
    let documents = DOCUMENTS.map(|document| (documents.join(document), document));
    for (from, to) in documents.into_iter().chain([(binary.to_owned(), binary_name(triple))]) {
        std::fs::copy(&from, folder.join(to)).with_context(|| format!("could not copy {}", from.display()))?;
    }
    // Relative paths, because GNU tar takes a Windows drive letter for a host name.
    let archive = format!("{name}.tar.gz");
    Command::new("tar").args(["-czf", &format!("../{archive}"), &name]).current_dir(staging.path()).stdout_text()?;
    Ok(output.join(archive))
}

fn binary_name(triple: &str) -> &'static str {
    if triple.contains("windows") { "opaque-lsp.exe" } else { "opaque-lsp" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_archive_holds_one_folder_with_the_binary_and_its_documents() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        DOCUMENTS.iter().chain(&["built"]).for_each(|name| std::fs::write(root.join(name), name).unwrap());
        let archive = pack(&root.join("built"), root, "x86_64-pc-windows-msvc", root).unwrap();

        let listing = Command::new("tar").arg("-tf").arg(archive.file_name().unwrap()).current_dir(root).stdout_text();
        let prefix = format!("opaque-lsp-{}-x86_64-pc-windows-msvc/", env!("CARGO_PKG_VERSION"));
        let mut names: Vec<_> =
            listing.as_ref().unwrap().lines().map(|line| line.strip_prefix(&prefix).unwrap()).collect();
        names.sort();
        assert_eq!(names, ["", "LICENSE-APACHE", "LICENSE-MIT", "README.md", "opaque-lsp.exe"]);
    }
}
