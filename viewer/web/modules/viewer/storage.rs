//! Settings and notes, in the browser's local storage. A path is only a key there.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use touchline_board::Storage;

use crate::host::with_host;

pub fn read(key: &str) -> io::Result<Vec<u8>> {
    // A browser that refuses storage has nothing stored, and says so when something is to be saved.
    let text = with_host(|host| host.read(key)).ok().flatten();
    text.map(String::into_bytes).ok_or(ErrorKind::NotFound.into())
}

pub fn write(key: &str, bytes: &[u8]) -> io::Result<()> {
    with_host(|host| host.write(key, &String::from_utf8_lossy(bytes))).map_err(|_| {
        io::Error::other("this browser's storage is full or turned off; Download notes keeps a copy")
    })
}

pub struct LocalStorage;

impl Storage for LocalStorage {
    fn read(&self, path: &Path, max_bytes: usize) -> io::Result<Vec<u8>> {
        let mut bytes = read(&path.to_string_lossy())?;
        bytes.truncate(max_bytes);
        Ok(bytes)
    }

    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        write(&path.to_string_lossy(), bytes)
    }

    fn create(&self, path: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
        let free = touchline_files::numbered_names(path).find(|name| self.read(name, 0).is_err());
        let free = free.ok_or(ErrorKind::AlreadyExists)?;
        self.replace(&free, bytes).map(|()| free)
    }

    fn export(&self, path: &Path, bytes: &[u8]) -> io::Result<String> {
        let name = path.to_string_lossy();
        with_host(|host| host.download(&name, bytes));
        Ok(format!("{name} in your downloads"))
    }

    fn describe(&self, _: &Path) -> String {
        "this browser".to_owned()
    }
}
