<?xml version="1.0" encoding="UTF-8"?>
<!-- The shared MIME database knows the other model formats, but not PLY. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/vnd.ply">
    <comment>PLY 3D model</comment>
    <glob pattern="*.ply"/>
  </mime-type>
</mime-info>
