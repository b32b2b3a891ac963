pub fn cached() -> Option<impl std::fmt::Debug> {
    None
}
