-- Starts `ludus lsp` for .lud files. Copy this file into the `plugin` folder of your Neovim configuration.

---@type integer?
local client

vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, {
  pattern = "*.lud",
  callback = function(event)
    local options = vim.bo[event.buf]
    options.filetype = "lud"
    options.commentstring = "# %s"
    options.iskeyword = options.iskeyword .. ",-"
    options.omnifunc = "v:lua.vim.lsp.omnifunc"
    options.tagfunc = "v:lua.vim.lsp.tagfunc"

    local config = { name = "ludus", cmd = { "ludus", "lsp" }, root_dir = vim.fn.getcwd() }
    if vim.lsp.start then
      vim.lsp.start(config)
    else -- Neovim 0.7
      client = client or vim.lsp.start_client(config)
      vim.lsp.buf_attach_client(event.buf, client)
    end
  end,
})
