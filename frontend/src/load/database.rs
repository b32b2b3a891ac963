//! The salsa database that rust-analyzer's queries run on.

pub(crate) type Database = ra_ap_ide_db::RootDatabase;
