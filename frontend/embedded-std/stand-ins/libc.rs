//! Stands in for the C types in std's private fields. All that matters of them is whether they hold a pointer.
#![no_std]
#![allow(non_camel_case_types)]

pub use core::ffi::*;

macro_rules! numbers {
    ($($name:ident)*) => { $(pub type $name = u64;)* };
}

macro_rules! plain_structs {
    ($($name:ident)*) => { $(#[derive(Clone, Copy)] pub struct $name(u64);)* };
}

numbers! {
    blkcnt_t blksize_t clockid_t dev_t gid_t ino_t ino64_t mode_t nlink_t off_t off64_t pid_t pthread_key_t pthread_t
    sa_family_t size_t socklen_t ssize_t time_t uid_t
}

plain_structs! {
    dirent dirent64 pthread_cond_t pthread_mutex_t sockaddr sockaddr_in sockaddr_in6 sockaddr_storage sockaddr_un
    stat stat64 statx statx_timestamp timespec timeval DIR
}

pub struct addrinfo(*mut u8);
pub struct iovec(*mut u8);
