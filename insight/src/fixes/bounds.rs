//! Changing what an opaque promises: its `use<..>` and its auto traits.

use std::path::Path;

use opaque_solver::{DefId, Lang, OpaqueOrigin, Ty};
use opaque_typeck::Leak;

use super::{after, before, edit, replace};
use crate::analysis::Analysis;
use crate::describe::Reliance;
use crate::describe::captures::Params;
use crate::terms::param_index;
use crate::{Edit, Fix};

impl Analysis<'_> {
    pub(super) fn capture_also(&self, opaque: DefId, lifetime: Ty) -> Option<Fix> {
        let mut captures = self.captured(opaque);
        captures.insert(param_index(lifetime)?);
        self.capture(opaque, &captures, "to capture the lifetime")
    }

    pub(super) fn narrow_captures(&self, opaque: DefId) -> Option<Fix> {
        let needless = Some(self.over_captured(opaque)).filter(|needless| !needless.is_empty())?;
        self.capture(opaque, &(&self.captured(opaque) - &needless), "to capture only what is needed")
    }

    pub(super) fn keep_captures(&self, opaque: DefId) -> Option<Fix> {
        let is_at_stake =
            !self.added_by_2024(opaque).is_empty() && self.known_hidden(self.declaration(opaque)).is_some();
        self.capture(opaque, &self.captured(opaque), "to capture no more in edition 2024").filter(|_| is_at_stake)
    }

    fn capture(&self, opaque: DefId, params: &Params, purpose: &str) -> Option<Fix> {
        let syntax = self.editable_opaque(opaque).filter(|_| self.chooses_its_captures(opaque))?;
        let bound = self.use_bound(self.owner(opaque), params)?;
        Some(match &syntax.precise_captures {
            Some(written) => Fix { title: format!("write `{bound}` {purpose}"), edits: vec![replace(written, bound)?] },
            None => Fix { title: format!("add `+ {bound}` {purpose}"), edits: self.add_bound(opaque, &bound)? },
        })
    }

    /// `use<'a, T>`, when the return type can name each parameter.
    fn use_bound(&self, owner: DefId, params: &Params) -> Option<String> {
        let generics = self.program.generics(owner);
        let mut listed: Vec<_> = params.iter().map(|&index| generics.params[index as usize]).collect();
        listed.sort_by_key(|param| !param.is_lifetime());
        let names: Vec<&str> = listed.iter().map(|param| param.name.as_str()).collect();
        params.iter().all(|&index| self.can_name_in_output(owner, index)).then(|| format!("use<{}>", names.join(", ")))
    }

    fn add_bound(&self, opaque: DefId, bound: &str) -> Option<Vec<Edit>> {
        let syntax = self.editable_opaque(opaque)?;
        let whole = &syntax.whole;
        if let Some(captures) = &syntax.precise_captures {
            return Some(vec![before(captures, format!("{bound} + "))?]);
        }
        let plus = if self.text_at(whole)?.ends_with('+') { " " } else { " + " };
        if syntax.needs_parentheses {
            return Some(vec![before(whole, "(")?, after(whole, format!("{plus}{bound})"))?]);
        }
        Some(vec![after(whole, format!("{plus}{bound}"))?])
    }

    /// `Send` whenever it leaks, and the other auto traits once a caller relies on them.
    pub(super) fn promises_of_leaks(&self, opaque: DefId, here: &Path) -> Vec<Fix> {
        if self.follows_a_trait(opaque) {
            return Vec::new();
        }
        let reliance = Reliance::near(self, opaque, here);
        let offer = |lang: Lang| {
            let auto_trait = self.program.lang_item(lang)?;
            let is_relied_on = !reliance.on(self, opaque, auto_trait).is_empty();
            let is_wanted = is_relied_on || (lang == Lang::Send && self.origin(opaque) != OpaqueOrigin::AsyncFn);
            let leaks =
                || matches!(self.engine(opaque).leak(self.identity(opaque), self.owner(opaque), lang), Leak::Yes);
            self.promise(opaque, auto_trait).filter(|_| is_wanted && leaks())
        };
        [Lang::Send, Lang::Sync, Lang::Unpin].into_iter().filter_map(offer).collect()
    }

    pub(super) fn promise_in_trait(&self, opaque: DefId, needed: DefId) -> Option<Fix> {
        self.promise(opaque, needed).filter(|_| self.is_lang(needed, &[Lang::Send, Lang::Sync]))
    }

    pub(super) fn promise(&self, opaque: DefId, auto_trait: DefId) -> Option<Fix> {
        let name = self.source.path_from(auto_trait, self.owner(opaque))?;
        if self.origin(opaque) != OpaqueOrigin::AsyncFn {
            return Some(Fix { title: format!("declare `+ {name}`"), edits: self.add_bound(opaque, &name)? });
        }
        // No async code is `Unpin`, whatever is declared.
        let edits = self.desugar_async(opaque, &name).filter(|_| !self.is_lang(auto_trait, &[Lang::Unpin]))?;
        Some(Fix { title: format!("return `impl Future + {name}` instead of `async`"), edits })
    }

    /// An `async fn` has no place for a bound, until it is a `fn` that returns an async block.
    fn desugar_async(&self, opaque: DefId, bound: &str) -> Option<Vec<Edit>> {
        let owner = self.owner(opaque);
        let keyword = self.editable_opaque(opaque)?.whole;
        let syntax = self.source.fn_syntax(owner)?;
        let future = self.source.path_from(self.program.lang_item(Lang::Future)?, owner)?;
        let has_lifetimes = self.program.generics(owner).params.iter().any(|param| param.is_lifetime());
        let captures = match has_lifetimes && self.edition(owner) < 2024 && !self.follows_a_trait(opaque) {
            true => format!(" + {}", self.use_bound(owner, &self.captured(opaque))?),
            false => String::new(),
        };
        let (open, close) = (format!("impl {future}<Output = "), format!("> + {bound}{captures}"));
        let text = self.session.project.text(&keyword.path)?;
        let next_word = text.len() - text.get(keyword.range.end..)?.trim_start().len();
        let mut edits = vec![edit(&keyword, keyword.range.start..next_word, "")?];
        match &syntax.return_type {
            Some(output) => edits.extend([before(output, open)?, after(output, close)?]),
            None => edits.push(after(&syntax.params, format!(" -> {open}(){close}"))?),
        }
        if let Some(block) = &syntax.block {
            let lines = self.lines(&block.path);
            let start_of_line = lines.before(keyword.range.start);
            let indent = &start_of_line[..start_of_line.len() - start_of_line.trim_start().len()];
            let (newline, body) = (lines.ending(), self.text_at(block)?);
            // Indenting would change a string literal that spans lines.
            let may_split_a_string = body.lines().any(|line| line.matches('"').count() % 2 == 1);
            let indented = |line: &str| {
                if may_split_a_string || line.trim().is_empty() { line.to_owned() } else { format!("    {line}") }
            };
            let body: String = body.split_inclusive('\n').map(indented).collect();
            edits.push(replace(
                block,
                format!("{{{newline}{indent}    async move {}{newline}{indent}}}", body.trim_start()),
            )?);
        }
        Some(edits)
    }
}
