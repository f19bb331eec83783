//! The table of PJRT's functions, in the order of version 0.112 of its header.
//!
//! jaxlib aborts the process if one of several dozen getters says that it is not implemented, so
//! every question about a client, a device, a memory or a buffer has an answer.

mod buffers;
mod client;
mod device;
mod executables;
mod named_values;
mod statuses;
mod transfers;

use plimsoll::Error;

use crate::failure::{Failure, Status};
use crate::ffi;
use crate::host::Host;

const VERSION: (i32, i32) = (0, 112);
const FUNCTIONS: usize = 138;

/// `PJRT_Api`.
#[derive(Debug)]
#[repr(C)]
pub struct Api {
    struct_size: usize,
    extensions: usize,
    version: Version,
    functions: [Function; FUNCTIONS],
}

/// `PJRT_Api_Version`.
#[derive(Debug)]
#[repr(C)]
struct Version {
    struct_size: usize,
    extensions: usize,
    major: i32,
    minor: i32,
}

/// The address of a function, whose type the caller knows from its place.
#[derive(Debug)]
#[repr(transparent)]
struct Function(*const ());

#[allow(unsafe_code)]
// SAFETY: it is the address of code, which no thread can change.
unsafe impl Sync for Function {}

/// Lists the table. A type stands for the function that serves it, and a name in quotes for one
/// that only says that it is not supported.
macro_rules! functions {
    (@one $name:literal) => {{
        extern "C" fn unsupported(_: *mut ()) -> Status {
            Some(Failure::of(&Error::unsupported(concat!("PJRT_", $name, " is not supported"))))
        }
        Function(unsupported as *const ())
    }};
    (@one ($entry:ty)) => { Function(ffi::call::<$entry> as *const ()) };
    ($($item:tt)*) => { [$(functions!(@one $item)),*] };
}

impl Api {
    /// The table of a plug-in that `H` has loaded.
    pub const fn new<H: Host>() -> Self {
        let functions = functions![
            (statuses::DestroyError) (statuses::ErrorMessage) (statuses::ErrorCode)
            (client::Initialize) (named_values::PluginAttributes)
            (statuses::DestroyEvent) (statuses::IsReady) (statuses::Await) (statuses::Await)
            (statuses::OnReady)

            (client::Create<H>) (client::Destroy) (client::PlatformName) (client::ProcessIndex)
            (client::PlatformVersion) (client::Devices) (client::Devices) (client::LookUpDevice)
            (client::LookUpDevice) (client::Devices) (executables::Compile)
            (client::DefaultAssignment) (transfers::FromHost)

            (device::Number) (device::Number) (device::DescriptionAttributes) (device::Kind)
            (device::Label) (device::Label)
            (device::Itself) (device::IsAddressable) (device::Number) (client::Devices)
            (device::Itself) (device::MemoryStats)
            (device::Number) (device::MemoryKind) (device::MemoryKind) (device::MemoryKind)
            (client::Devices)

            (executables::Destroy) (executables::Name) (executables::Replicas)
            (executables::Replicas) (executables::OutputCount) (executables::CodeSize)
            "Executable_GetCostAnalysis" "Executable_OutputMemoryKinds"
            "Executable_OptimizedProgram" "Executable_Serialize"
            (executables::Destroy) (executables::Share) (executables::Devices)
            (executables::Delete) (executables::IsDeleted) (executables::Execute)
            "Executable_DeserializeAndLoad" "LoadedExecutable_Fingerprint"

            (buffers::Destroy) (buffers::ElementType) (buffers::Dimensions) (buffers::Dimensions)
            (buffers::DynamicDimensions) "Buffer_GetMemoryLayout" (buffers::Size)
            (buffers::Device) (buffers::Device) (buffers::Delete) (buffers::IsDeleted)
            (buffers::Duplicate) (transfers::ToHost) (buffers::IsOnCpu) (buffers::ReadyEvent)
            (buffers::Address) (buffers::BeginView) (buffers::EndView) (buffers::Address)

            "CopyToDeviceStream_Destroy" "CopyToDeviceStream_AddChunk"
            "CopyToDeviceStream_TotalBytes" "CopyToDeviceStream_GranuleSize"
            "CopyToDeviceStream_CurrentBytes"
            "TopologyDescription_Create" "TopologyDescription_Destroy"
            "TopologyDescription_PlatformName" "TopologyDescription_PlatformVersion"
            "TopologyDescription_GetDeviceDescriptions" "TopologyDescription_Serialize"
            "TopologyDescription_Attributes" "Compile"

            // From here on the header lists functions in the order that they were added.
            (executables::OutputTypes) (executables::OutputDimensions) (buffers::Duplicate)
            "Client_CreateViewOfDeviceBuffer" "Executable_Fingerprint" "Client_TopologyDescription"
            (executables::MemoryStats) (device::Number)
            "ExecuteContext_Create" "ExecuteContext_Destroy" "Buffer_CopyRawToHost"
            "AsyncHostToDeviceTransferManager_Destroy"
            "AsyncHostToDeviceTransferManager_TransferData"
            "Client_CreateBuffersForAsyncHostToDevice"
            "AsyncHostToDeviceTransferManager_RetrieveBuffer"
            "AsyncHostToDeviceTransferManager_Device"
            "AsyncHostToDeviceTransferManager_BufferCount"
            "AsyncHostToDeviceTransferManager_BufferSize"
            "AsyncHostToDeviceTransferManager_SetBufferError"
            "AsyncHostToDeviceTransferManager_AddMetadata"
            "Client_DmaMap" "Client_DmaUnmap" (transfers::Zeros)
            "Client_UpdateGlobalProcessInfo" "TopologyDescription_Deserialize"
            "Client_CreateAliasBuffer" "Client_FulfillAliasBuffer" (executables::Assignment)
            "Client_CreateErrorBuffer" "AsyncHostToDeviceTransferManager_TransferLiteral"
            "Buffer_CopyRawToHostFuture" "Device_PoisonExecution"
            "Device_CreateAsyncTrackingEvent" "AsyncTrackingEvent_Destroy"
            "Executable_GetCompileOptions" "Buffer_DonateWithControlDependency"
            "Event_Create" "Event_Set" (device::Attributes) "Client_Load"
            (executables::LogicalIds) "Buffer_Bitcast" (statuses::ErrorPayloads)
            "TopologyDescription_Fingerprint" "Executable_ParameterMemoryKinds"
            "Device_ClearMemoryStats" "TopologyDescription_MakeCanonicalShapeForMemorySpace"
            "TopologyDescription_GetMemorySpaceKindIds"
        ];
        let (major, minor) = VERSION;
        let version = Version { struct_size: size_of::<Version>(), extensions: 0, major, minor };
        Self { struct_size: size_of::<Self>(), extensions: 0, version, functions }
    }
}
