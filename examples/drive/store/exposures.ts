/**
 * Every link that leads to the files and folders whose ids are `$1`, since their own links are not
 * the only way. An upload link never shows what is in its folder.
 */
export const EXPOSURES = `
  WITH ways AS (
    SELECT 'file' AS kind, file.id, file.name, link.id AS link_id, link.file_id,
      CASE WHEN link.file_id = file.id THEN 'own'
        WHEN link.folder_id = file.folder_id THEN 'folder' ELSE 'copy' END AS through
    FROM drive.files file
    LEFT JOIN drive.renditions resized ON resized.source_id = file.id
    JOIN drive.files shown ON shown.id IN (file.id, resized.file_id)
    JOIN drive.links link ON link.file_id = shown.id
      OR (link.folder_id = shown.folder_id AND link.kind <> 'request')
    WHERE file.id = ANY ($1)
    UNION
    SELECT 'folder', folder.id, folder.name, link.id, link.file_id,
      CASE WHEN link.file_id IS NOT NULL THEN 'contents'
        WHEN link.kind = 'request' THEN 'uploads' ELSE 'own' END
    FROM drive.folders folder
    JOIN drive.links link ON link.folder_id = folder.id
      OR link.file_id = ANY (ARRAY(SELECT id FROM drive.files WHERE folder_id = folder.id))
    WHERE folder.id = ANY ($1)
  )
  SELECT id, name, through, link_id AS "linkId" FROM ways
  ORDER BY kind, id DESC, file_id IS NOT NULL, link_id DESC`;
