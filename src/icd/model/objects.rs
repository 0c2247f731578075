//! Compiled objects and libraries. Every function is inlined into its kernel, so an object is only its checked source,
//! and the work of compiling is done when it is linked.

use super::program::compiler_options;
use crate::{BuildOptions, Unit};

const MAGIC: &[u8] = b"fragcl objects 1";

/// What one `clCompileProgram` was given.
#[derive(Clone)]
pub struct Source {
    pub text: Vec<u8>,
    pub options: String,
    /// Each name, and its text.
    pub headers: Vec<(String, String)>,
}

impl Source {
    pub fn unit(&self) -> crate::Result<Unit<'_>> {
        let add = |options: BuildOptions, (name, text): &(String, String)| options.header(name, text);
        let options = self.headers.iter().fold(compiler_options(&self.options)?, add);
        Ok(Unit { name: "program.cl", source: &self.text, options })
    }
}

#[derive(Clone)]
pub struct Objects {
    pub sources: Vec<Source>,
    pub is_library: bool,
}

impl Objects {
    pub fn to_binary(&self) -> Vec<u8> {
        let count = |count: usize| (count as u32).to_le_bytes().to_vec();
        let field = |bytes: &[u8]| [&count(bytes.len()), bytes].concat();
        let mut parts = vec![MAGIC.to_vec(), count(self.is_library.into()), count(self.sources.len())];
        for Source { text, options, headers } in &self.sources {
            parts.extend([field(text), field(options.as_bytes()), count(headers.len())]);
            parts.extend(headers.iter().flat_map(|(name, text)| [field(name.as_bytes()), field(text.as_bytes())]));
        }
        parts.concat()
    }

    pub fn from_binary(binary: &[u8]) -> Option<Objects> {
        let mut reader = Reader(binary.strip_prefix(MAGIC)?);
        let is_library = reader.count()? != 0;
        let sources = reader.list(|reader| {
            let (text, options) = (reader.bytes()?, reader.text()?);
            Some(Source { text, options, headers: reader.list(|reader| Some((reader.text()?, reader.text()?)))? })
        })?;
        reader.0.is_empty().then_some(Objects { sources, is_library })
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn count(&mut self) -> Option<usize> {
        Some(u32::from_le_bytes(self.0.split_off(..4)?.try_into().ok()?) as usize)
    }

    fn bytes(&mut self) -> Option<Vec<u8>> {
        let len = self.count()?;
        Some(self.0.split_off(..len)?.to_vec())
    }

    fn text(&mut self) -> Option<String> {
        String::from_utf8(self.bytes()?).ok()
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.count()?).map(|_| item(self)).collect()
    }
}
