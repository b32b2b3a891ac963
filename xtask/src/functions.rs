//! Finds the functions that return an opaque type, with a parser that the product does not share.

use anyhow::Result;
use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::{Block, Generics, ImplItem, Item, ReturnType, Signature, Type};

use crate::rustc::Finding;

/// A free function or an inherent method that is `async`, or whose whole return type is `impl Trait`.
pub struct OpaqueFn {
    pub signature: Signature,
    /// For a method, the generics of its impl.
    pub impl_generics: Option<Generics>,
    /// Of the `async` or `impl` keyword, counted from 1.
    pub line: usize,
    pub column: usize,
    /// The byte offsets of that keyword, of what follows the body's `{`, and of what follows its `}`.
    pub keyword_start: usize,
    pub body_start: usize,
    pub body_end: usize,
}

/// The functions of a file, in order. Those that `cfg` leaves out are told by rustc listing no opaque in them.
pub fn opaque_fns(source: &str, file: &str, listed_by_rustc: &[Finding]) -> Result<Vec<OpaqueFn>> {
    let mut found = Vec::new();
    // Unlike `parse_file`, this strips nothing from the start, so offsets are those of `source`.
    collect(syn::parse_str::<syn::File>(source)?.items, &mut found);
    found.retain(|function| {
        let span = function.signature.span();
        let lines = span.start().line..=span.end().line;
        listed_by_rustc.iter().any(|opaque| !opaque.in_macro && opaque.file == file && lines.contains(&opaque.line))
    });
    Ok(found)
}

fn collect(items: Vec<Item>, found: &mut Vec<OpaqueFn>) {
    for item in items {
        match item {
            Item::Fn(function) => found.extend(OpaqueFn::new(function.sig, &function.block, None)),
            Item::Mod(module) => collect(module.content.unwrap_or_default().1, found),
            Item::Impl(block) if block.trait_.is_none() => {
                found.extend(block.items.into_iter().filter_map(|item| match item {
                    ImplItem::Fn(method) => OpaqueFn::new(method.sig, &method.block, Some(block.generics.clone())),
                    _ => None,
                }));
            }
            _ => {}
        }
    }
}

impl OpaqueFn {
    fn new(signature: Signature, body: &Block, impl_generics: Option<Generics>) -> Option<OpaqueFn> {
        let keyword = opaque_keyword(&signature)?;
        let braces = body.brace_token.span;
        Some(OpaqueFn {
            signature,
            impl_generics,
            line: keyword.start().line,
            column: keyword.start().column + 1,
            keyword_start: keyword.byte_range().start,
            body_start: braces.open().byte_range().end,
            body_end: braces.close().byte_range().end,
        })
    }
}

fn opaque_keyword(signature: &Signature) -> Option<Span> {
    match (&signature.asyncness, &signature.output) {
        (Some(keyword), _) => Some(keyword.span),
        (None, ReturnType::Type(_, ty)) if let Type::ImplTrait(opaque) = &**ty => Some(opaque.impl_token.span),
        (None, _) => None,
    }
}
