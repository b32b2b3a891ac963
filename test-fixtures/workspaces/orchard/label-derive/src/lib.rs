use proc_macro::TokenStream;

#[proc_macro_derive(Label)]
pub fn derive_label(item: TokenStream) -> TokenStream {
    let mut words = item.into_iter().map(|token| token.to_string());
    let name = words.by_ref().skip_while(|word| word != "struct").nth(1).unwrap();
    format!("impl Label for {name} {{ type Text = &'static str; fn label(&self) -> Self::Text {{ {name:?} }} }}")
        .parse()
        .unwrap()
}

#[proc_macro]
pub fn async_errand(_: TokenStream) -> TokenStream {
    "async {}".parse().unwrap()
}
