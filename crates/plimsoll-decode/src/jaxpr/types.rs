//! Types such as `f32[2,3]` and `key<fry>[]`.

use plimsoll_tensor::{DType, Dims, Error, Result, TensorType};
use smol_str::SmolStr;

use super::reader::Reader;
use crate::KeyKind;
use crate::format::with_remedy;
use crate::source::{Position, is_word};

impl Reader<'_, '_> {
    /// A type. That of a key has one more axis, for its words.
    pub(super) fn ty(&mut self) -> Result<(TensorType, Option<KeyKind>)> {
        self.source.eat("~");
        let start = self.source.position();
        let name = SmolStr::new(self.source.take_while(|byte| is_word(byte) && byte != b'.'));
        // A key's generator, or any other array's memory space.
        let mut detail = SmolStr::default();
        if self.source.peek_raw() == b'<' && self.source.eat("<") {
            detail = self.source.word("a name")?;
            self.source.expect(">")?;
        }
        let key = match (&*name, &*detail) {
            ("key", "fry") => Some(KeyKind::Threefry),
            ("key", "rbg") => Some(KeyKind::Rbg),
            ("key", "urbg") => Some(KeyKind::UnsafeRbg),
            _ => None,
        };
        let dtype = match DType::ALL.iter().find(|dtype| dtype.name() == name) {
            Some(&dtype) => dtype,
            None if key.is_some() => DType::U32,
            // JAX's exports give an integer's gradient this type too.
            None if name == "float0" => DType::Bool,
            None => self.other_type(&name, &detail, start)?,
        };
        self.clues.is_x64 |= dtype.real_part().width() == 8;
        let mut shape = self.shape()?;
        shape.extend(key.map(|key| if key == KeyKind::Threefry { 2 } else { 4 }));
        // The axes of a mesh over which the value varies.
        if self.source.peek_raw() == b'{' {
            self.source.take_while(|byte| !matches!(byte, b'}' | b'\n'));
            self.source.expect("}")?;
        }
        let ty = TensorType::new(dtype, shape);
        ty.check(self.limits).map_err(|error| self.source.locate(error))?;
        Ok((ty, key))
    }

    fn shape(&mut self) -> Result<Dims> {
        self.source.expect("[")?;
        let mut shape = Dims::new();
        while !self.source.eat("]") {
            let start = self.source.position();
            let size = self.source.take_while(|byte| is_word(byte) || b"*+- ".contains(&byte));
            let is_symbolic = size.contains(char::is_alphabetic);
            self.source.seek(start);
            if is_symbolic {
                let what = "a jaxpr with symbolic dimensions is not supported";
                let error = Error::unsupported(with_remedy(what));
                return Err(self.source.locate(error));
            }
            shape.push(self.source.count()?);
            // The axes of a mesh over which it is sharded.
            if self.source.eat("@(") {
                self.source.take_while(|byte| !matches!(byte, b')' | b'\n'));
                self.source.expect(")")?;
            } else if self.source.eat("@") {
                self.source.take_while(|byte| !matches!(byte, b',' | b']' | b'\n'));
            }
            if !self.source.eat(",") && !self.source.sees("]") {
                return Err(self.source.expected("`,` or `]`"));
            }
        }
        Ok(shape)
    }

    /// Notes an array's type, and returns a stand-in so that the rest can be listed too.
    fn other_type(&mut self, name: &str, detail: &str, start: Position) -> Result<DType> {
        let end = self.source.position();
        self.source.seek(start);
        let is_sized = |prefix| {
            name.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(char::is_numeric))
        };
        let (stand_in, what) = match name {
            "key" => (DType::U32, format!("the generator of key<{detail}>")),
            _ if is_sized("f") => (DType::F32, format!("the element type {name}")),
            _ if is_sized("i") || is_sized("u") => (DType::I32, format!("the element type {name}")),
            "Ref" | "MemRef" | "Tok" | "Box" => {
                let what = format!("a jaxpr with a {name} is not supported");
                let error = Error::unsupported(with_remedy(what));
                return Err(self.source.locate(error));
            }
            _ => return Err(self.source.expected("a type such as f32[2,3]")),
        };
        let error = Error::unsupported(format!("{what} is not supported"));
        self.problems.note(error, &self.source.place(), None)?;
        self.source.seek(end);
        Ok(stand_in)
    }
}
