//@ edition: 2024
// An alias stored in a struct is defined by one function in another module and only passed along by the rest.
#![feature(type_alias_impl_trait)]

pub type Tokens<'src> = impl Iterator<Item = &'src str>;
//                      ^ hidden: Map<Split<'src, char>, for<'a> fn(&'a str) -> &'a str {str::<impl str>::trim}>

pub struct Lexer<'src> {
    tokens: Tokens<'src>,
}

mod split {
    #[define_opaque(super::Tokens)]
    pub fn on_commas(source: &str) -> super::Tokens<'_> {
        source.split(',').map(str::trim)
    }
}

impl<'src> Lexer<'src> {
    pub fn new(source: &'src str) -> Self {
        Lexer { tokens: split::on_commas(source) }
    }

    pub fn into_tokens(self) -> Tokens<'src> {
        self.tokens
    }
}
