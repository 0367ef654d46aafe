//! Turns C's pointers into Rust's values, and refuses those that can be seen to be wrong.
//!
//! Each unsafe function here needs the crate's contract to hold for its pointer. `name` is that of the argument.

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;

use crate::error::{FRACTILE_ERROR_BAD_POINTER, Failure, Result};

/// No struct will grow past this many bytes, so a larger `struct_size` was never set.
const LARGEST_STRUCT: usize = 4096;

/// A struct that later releases may lengthen.
///
/// # Safety
/// It is `repr(C)`, starts with a `usize` that holds its size, and is valid with any bytes in it.
pub(crate) unsafe trait Growing: Copy {
    /// Its size in the release that first had it.
    const FIRST_SIZE: usize;
}

/// Implements [`Growing`], given the last member that the struct had in its first release, and that member's type.
macro_rules! growing {
    ($type:ty, $last:ident: $last_type:ty) => {
        // SAFETY: Our structs hold only numbers and raw pointers, and the assertion checks their start.
        unsafe impl $crate::arguments::Growing for $type {
            const FIRST_SIZE: usize = std::mem::offset_of!($type, $last) + size_of::<$last_type>();
        }
        const _: () = assert!(std::mem::offset_of!($type, struct_size) == 0);
    };
}

pub(crate) use growing;

#[inline]
pub(crate) fn check_pointer<T>(name: &str, pointer: *const T) -> Result<()> {
    if pointer.is_null() || !pointer.is_aligned() {
        return Err(bad_pointer(
            name,
            if pointer.is_null() { "is null" } else { "is not aligned for its type" },
        ));
    }
    Ok(())
}

#[cold]
pub(crate) fn bad_pointer(name: &str, problem: &str) -> Box<Failure> {
    Failure::new(FRACTILE_ERROR_BAD_POINTER, &format!("`{name}` {problem}"))
}

#[inline]
pub(crate) unsafe fn reference<'a, T>(name: &str, pointer: *const T) -> Result<&'a T> {
    check_pointer(name, pointer)?;
    // SAFETY: It is aligned and not null, and the contract gives the rest.
    Ok(unsafe { &*pointer })
}

#[inline]
pub(crate) unsafe fn optional<'a, T>(name: &str, pointer: *const T) -> Result<Option<&'a T>> {
    // SAFETY: The contract is passed on.
    (!pointer.is_null()).then(|| unsafe { reference(name, pointer) }).transpose()
}

/// Passes a pointer to `len` items. With none, it may be null.
#[inline]
pub(crate) fn check_slice<T>(name: &str, pointer: *const T, len: usize) -> Result<()> {
    if len > isize::MAX.cast_unsigned() / size_of::<T>() {
        return Err(too_long(name));
    }
    if len == 0 { Ok(()) } else { check_pointer(name, pointer) }
}

#[cold]
fn too_long(name: &str) -> Box<Failure> {
    Failure::invalid(&format!("`{name}` is longer than any memory"))
}

#[inline]
pub(crate) unsafe fn slice<'a, T>(name: &str, pointer: *const T, len: usize) -> Result<&'a [T]> {
    check_slice(name, pointer, len)?;
    // SAFETY: The pointer and the length have been checked, and the contract gives the rest.
    Ok(if len == 0 { &[] } else { unsafe { std::slice::from_raw_parts(pointer, len) } })
}

/// Bytes that are not UTF-8 are replaced, as the command line does.
pub(crate) unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Result<Cow<'a, str>> {
    check_pointer(name, pointer)?;
    // SAFETY: It is not null, and by the contract it ends in a zero.
    Ok(unsafe { CStr::from_ptr(pointer) }.to_string_lossy())
}

pub(crate) unsafe fn optional_text<'a>(name: &str, pointer: *const c_char) -> Result<Option<Cow<'a, str>>> {
    // SAFETY: The contract is passed on.
    (!pointer.is_null()).then(|| unsafe { text(name, pointer) }).transpose()
}

pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// The size that the caller's struct has.
#[inline]
unsafe fn struct_size<T: Growing>(name: &str, pointer: *const T) -> Result<usize> {
    check_pointer(name, pointer)?;
    // SAFETY: Every release's struct starts with its size.
    let size = unsafe { pointer.cast::<usize>().read() };
    if !(T::FIRST_SIZE..=LARGEST_STRUCT).contains(&size) {
        return Err(Failure::invalid(&format!(
            "the struct_size of `{name}` must be its size, and is {size}"
        )));
    }
    Ok(size)
}

/// A copy of the caller's struct. Members that an older program lacks are zero. A newer program's further members
/// must be zero, since this library cannot do what they ask.
pub(crate) unsafe fn read_struct<T: Growing>(name: &str, pointer: *const T) -> Result<T> {
    // SAFETY: By the contract, the struct has as many bytes as its size says, and no more than those are read.
    // `Growing` makes any bytes a valid `T`.
    unsafe {
        let size = struct_size(name, pointer)?;
        if size < size_of::<T>() {
            let mut copy = MaybeUninit::<T>::zeroed();
            copy.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(pointer.cast(), size);
            return Ok(copy.assume_init());
        }
        if std::slice::from_raw_parts(pointer.add(1).cast::<u8>(), size - size_of::<T>())
            .iter()
            .any(|&byte| byte != 0)
        {
            return Err(Failure::invalid(&format!(
                "`{name}` uses members that only a later release of fractile has"
            )));
        }
        Ok(pointer.read())
    }
}

/// The caller's own struct, if it has this release's size and so needs no copy. [`read_struct`] takes any other.
#[inline]
pub(crate) unsafe fn current_struct<'a, T: Growing>(pointer: *const T) -> Option<&'a T> {
    // SAFETY: Every release's struct starts with its size, and by the contract it has that many bytes.
    unsafe {
        (!pointer.is_null() && pointer.is_aligned() && pointer.cast::<usize>().read() == size_of::<T>())
            .then(|| &*pointer)
    }
}

/// As [`read_struct`], but null gives a struct of zeros.
#[inline]
pub(crate) unsafe fn read_optional_struct<T: Growing>(name: &str, pointer: *const T) -> Result<T> {
    // SAFETY: `Growing` makes zeros a valid `T`, and the contract is passed on.
    unsafe { if pointer.is_null() { Ok(std::mem::zeroed()) } else { read_struct(name, pointer) } }
}

/// Copies of an array of structs, which lie as far apart as the first one's size.
pub(crate) unsafe fn read_structs<T: Growing>(name: &str, first: *const T, count: usize) -> Result<Vec<T>> {
    check_slice(name, first, count)?;
    let mut structs = Vec::new();
    for index in 0..count {
        // SAFETY: By the contract the array holds `count` structs, and each is checked to have the first one's size.
        unsafe {
            let stride = struct_size(name, first)?;
            let item = first.byte_add(index * stride);
            if struct_size(name, item)? != stride {
                return Err(Failure::invalid(&format!("the items of `{name}` must have one struct_size")));
            }
            structs.push(read_struct(name, item)?);
        }
    }
    Ok(structs)
}

/// Fills the caller's struct, apart from its size. A newer program's further members become zero.
pub(crate) unsafe fn write_struct<T: Growing>(name: &str, pointer: *mut T, value: T) -> Result<()> {
    // SAFETY: By the contract, the struct has as many bytes as its size says, and no more than those are written.
    unsafe {
        let size = struct_size(name, pointer)?;
        pointer.cast::<u8>().write_bytes(0, size);
        pointer.cast::<u8>().copy_from_nonoverlapping((&raw const value).cast(), size.min(size_of::<T>()));
        pointer.cast::<usize>().write(size);
    }
    Ok(())
}

/// The item of a list at an index that the caller gave.
pub(crate) fn item<'a, T>(items: &'a [T], index: usize, what: &str) -> Result<&'a T> {
    items.get(index).ok_or_else(|| {
        Failure::invalid(&format!("there are {} {what}, so none has the index {index}", items.len()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A struct that gained `added` after its first release.
    #[repr(C)]
    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Grown {
        struct_size: usize,
        first: usize,
        added: usize,
    }

    growing!(Grown, first: usize);

    #[test]
    fn a_program_that_was_built_before_a_struct_grew_keeps_working() {
        let size = 2 * size_of::<usize>();
        let mut old = [size, 5, size, 6, 99];
        // SAFETY: The array holds two old structs.
        let read = unsafe { read_structs("old", old.as_ptr().cast::<Grown>(), 2) }.unwrap();
        assert_eq!(read, [5, 6].map(|first| Grown { struct_size: size, first, added: 0 }));

        // SAFETY: The same.
        unsafe {
            write_struct("old", old[2..].as_mut_ptr().cast(), Grown { struct_size: 0, first: 7, added: 8 })
        }
        .unwrap();
        assert_eq!(old, [size, 5, size, 7, 99]);
    }
}
