//! From a file to the text that the database parses. Every pass that rewrites source text is here, and only
//! [`Abridged`] moves a token.

mod abridge;
mod normalize;
mod patch_std;
mod skim;
mod unclosed;

use std::fs;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

pub(crate) use self::abridge::Abridged;
use self::normalize::normalized;
use super::limits::{self, Refusal};
use super::origin::Origin;
use super::tokens::tokens;

/// For a file that is the user's, or is open in the editor.
pub(super) fn whole(path: &Path, given: &str) -> Result<triomphe::Arc<str>, Refusal> {
    limits::check_size(path, given.len())?;
    let clean = normalized(given);
    let tokens = Vec::from_iter(tokens(&clean));
    limits::check_nesting(path, &clean, &tokens)?;
    Ok((*unclosed::contained(&clean, &tokens)).into())
}

/// For a file of a library.
pub(super) fn skimmed(path: &Path, given: &str, origin: Origin) -> Result<triomphe::Arc<str>, Refusal> {
    limits::check_size(path, given.len())?;
    let mut skimmed = skim::skim(&normalized(given), origin);
    if origin == Origin::Std {
        patch_std::patch_std(path, &mut skimmed);
    }
    Ok(skimmed.into())
}

/// `None` if there is no such file.
pub(super) fn read_from_disk(path: &Path) -> Result<Option<Arc<str>>, Refusal> {
    if !path.is_file() {
        return Ok(None);
    }
    let refusal = |why: String| Refusal { message: format!("`{}` {why}", path.display()), offset: 0 };
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(limits::FILE_SIZE as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| refusal(format!("cannot be read: {error}")))?;
    limits::check_size(path, bytes.len())?;
    let text = str::from_utf8(&bytes).map_err(|_| refusal("is not valid UTF-8, so it is not analysed".into()))?;
    Ok(Some(text.into()))
}
