-- Tells the server which projects may run their code, from Neovim's own trust database.

local M = {}

---@type string?
local latest_trusted

--- Asks the user, unless the database has this very folder.
---@param params { uri: string }
---@return boolean
function M.on_request(_, params)
  local root = vim.uri_to_fname(params.uri)
  local is_trusted = vim.secure.read(root) == true
  if is_trusted then
    latest_trusted = root
  elseif latest_trusted == root then
    latest_trusted = nil
  end
  return is_trusted
end

--- Where a tool may be run: Cargo and rustup start the programs that the configuration of a folder names.
---@return string
function M.folder_for_tools()
  return latest_trusted or vim.fs.normalize("~")
end

return M
