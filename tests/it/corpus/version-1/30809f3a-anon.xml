<TEI><text><p>Rex in urbe <gap extent="1 word"/> potest capi, milites vero possunt.</p></text></TEI>
