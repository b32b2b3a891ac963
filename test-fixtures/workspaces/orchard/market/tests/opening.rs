fn shopper() -> impl Clone {
    harvest::Apple
}
